package io.brine.sls.graph;

/**
 * Counts of the outcomes behind one kind of requisite. Tallies add up, so a group of states is
 * counted once however many depend on it. A state that is counted twice changes no verdict.
 *
 * @param succeeded results that are true, skipped states included
 * @param failed results that are false
 * @param pending results that are none
 * @param changed states that have changes and did not fail
 * @param skipped states that did not run
 */
public record Tally(int succeeded, int failed, int pending, int changed, int skipped) {
  public static final Tally EMPTY = new Tally(0, 0, 0, 0, 0);

  public Tally plus(Outcome outcome) {
    Outcome.Result result = outcome.result();
    return new Tally(
        succeeded + count(result == Outcome.Result.TRUE),
        failed + count(result == Outcome.Result.FALSE),
        pending + count(result == Outcome.Result.NONE),
        changed + count(outcome.changed() && result != Outcome.Result.FALSE),
        skipped + count(!outcome.ran()));
  }

  public Tally plus(Tally other) {
    return new Tally(
        succeeded + other.succeeded,
        failed + other.failed,
        pending + other.pending,
        changed + other.changed,
        skipped + other.skipped);
  }

  public int total() {
    return succeeded + failed + pending;
  }

  private static int count(boolean condition) {
    return condition ? 1 : 0;
  }
}

package io.brine.sls.graph;

import java.util.Collection;
import java.util.Map;

/**
 * What a state does once all its requisites have finished. These are the rules for state runs and
 * orchestrations alike.
 */
public enum Verdict {
  RUN,
  /** Run, and if that changes nothing, call the module's {@code mod_watch}. */
  RUN_WATCH_TRIGGERED,
  REQUISITE_FAILED,
  SKIP_PREREQ,
  SKIP_ONFAIL,
  SKIP_ONCHANGES;

  /** Decides from the tally of each kind of requisite; a missing or empty tally has no say. */
  public static Verdict of(Map<Requisite, Tally> tallies) {
    for (Map.Entry<Requisite, Tally> entry : tallies.entrySet()) {
      if (fails(entry.getKey(), entry.getValue())) {
        return REQUISITE_FAILED;
      }
    }
    Tally prereq = tallies.getOrDefault(Requisite.PREREQ, Tally.EMPTY);
    if (prereq.total() > 0 && prereq.pending() == 0) {
      return SKIP_PREREQ;
    }
    if (allSucceeded(tallies.getOrDefault(Requisite.ONFAIL, Tally.EMPTY))
        || allSucceeded(tallies.getOrDefault(Requisite.ONFAIL_ANY, Tally.EMPTY))
        || tallies.getOrDefault(Requisite.ONFAIL_ALL, Tally.EMPTY).succeeded() > 0) {
      return SKIP_ONFAIL;
    }
    Tally onchanges = both(tallies, Requisite.ONCHANGES, Requisite.ONCHANGES_ANY);
    if (onchanges.total() > 0 && onchanges.changed() == 0) {
      return SKIP_ONCHANGES;
    }
    return both(tallies, Requisite.WATCH, Requisite.WATCH_ANY).changed() > 0
        ? RUN_WATCH_TRIGGERED
        : RUN;
  }

  /** Whether these outcomes make a state with this kind of requisite on them fail. */
  public static boolean fails(Requisite kind, Tally tally) {
    return tally.failed() > 0
        && switch (kind) {
          case REQUIRE, WATCH, ONCHANGES, PREREQ, PREREQUIRED -> true;
          case REQUIRE_ANY, WATCH_ANY -> tally.succeeded() + tally.pending() == tally.skipped();
          case ONCHANGES_ANY -> tally.changed() == 0;
          case ONFAIL, ONFAIL_ANY, ONFAIL_ALL -> false;
        };
  }

  public boolean runs() {
    return this == RUN || this == RUN_WATCH_TRIGGERED;
  }

  /** The outcome of a state that this verdict keeps from running. */
  public Outcome outcome() {
    return switch (this) {
      case REQUISITE_FAILED -> Outcome.of(Outcome.Result.FALSE, false);
      case SKIP_PREREQ -> Outcome.of(Outcome.Result.TRUE, false);
      case SKIP_ONFAIL, SKIP_ONCHANGES -> new Outcome(Outcome.Result.TRUE, false, false);
      case RUN, RUN_WATCH_TRIGGERED -> throw new IllegalStateException("The state runs");
    };
  }

  /**
   * The comment of a state that this verdict keeps from running, given each failed requisite as
   * {@code sls.id}.
   */
  public String comment(Collection<String> failedRequisites) {
    return switch (this) {
      case REQUISITE_FAILED ->
          "One or more requisite failed: " + String.join(", ", failedRequisites);
      case SKIP_PREREQ -> "No changes detected";
      case SKIP_ONFAIL -> "State was not run because onfail req did not change";
      case SKIP_ONCHANGES -> "State was not run because none of the onchanges reqs changed";
      case RUN, RUN_WATCH_TRIGGERED -> throw new IllegalStateException("The state runs");
    };
  }

  private static boolean allSucceeded(Tally tally) {
    return tally.total() > 0 && tally.succeeded() == tally.total();
  }

  private static Tally both(Map<Requisite, Tally> tallies, Requisite one, Requisite other) {
    return tallies.getOrDefault(one, Tally.EMPTY).plus(tallies.getOrDefault(other, Tally.EMPTY));
  }
}

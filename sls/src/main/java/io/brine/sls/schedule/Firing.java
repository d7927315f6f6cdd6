package io.brine.sls.schedule;

import java.time.Duration;
import java.time.Instant;

/**
 * One run of a schedule entry.
 *
 * @param nominal its time without splay, from which the following run is computed
 * @param due when to run it
 * @param skipped it falls in a skipped range, so the entry's {@code skip_function} runs instead
 */
public record Firing(Instant nominal, Instant due, boolean skipped) {
  public Firing shiftedBy(Duration jump) {
    return new Firing(nominal.plus(jump), due.plus(jump), skipped);
  }
}

package io.brine.sls.schedule;

import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;

/** A range that runs must lie in, or stay out of. */
record Limit(Range range, boolean inside, Missed missed) {
  /** What becomes of a run that the limit forbids. */
  enum Missed {
    DROPPED,
    POSTPONED,
    REPLACED
  }

  boolean allows(Instant time, ZoneId zone) {
    return range.contains(time, zone) == inside;
  }

  /** When {@link #allows} next changes its answer, if ever. */
  Optional<Instant> nextChange(Instant time, ZoneId zone) {
    return range
        .closing(time, zone)
        .or(() -> range.nextOpening(time, zone))
        .filter(change -> change.isBefore(Instant.MAX));
  }
}

package io.brine.sls.schedule;

import java.time.Instant;
import java.time.ZoneId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** From one moment to another, both included. Without one of them it is open on that side. */
record Range(@Nullable Moment start, @Nullable Moment end) {
  /** If the time lies inside, the first instant after it that does not. */
  Optional<Instant> closing(Instant time, ZoneId zone) {
    Optional<Instant> opened = start == null ? Optional.of(Instant.MIN) : start.upTo(time, zone);
    if (opened.isEmpty() || end == null) {
      return opened.map(unused -> Instant.MAX);
    }
    return end.after(opened.get(), zone)
        .filter(last -> !time.isAfter(last))
        .map(last -> last.plusMillis(1));
  }

  boolean contains(Instant time, ZoneId zone) {
    return closing(time, zone).isPresent();
  }

  Optional<Instant> nextOpening(Instant time, ZoneId zone) {
    return start == null ? Optional.empty() : start.after(time, zone);
  }
}

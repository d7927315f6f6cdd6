package io.brine.sls.schedule;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The times that an entry names, before ranges and splay. */
interface Recurrence {
  /** The first time strictly after the given one. */
  Optional<Instant> next(Instant previous, ZoneId zone);

  /** The first time after {@code previous} that is not before {@code limit}. */
  default Optional<Instant> notBefore(Instant limit, Instant previous, ZoneId zone) {
    return next(limit.isAfter(previous) ? limit.minusMillis(1) : previous, zone);
  }

  /** Whether it names its minutes, but runs in every hour. */
  default boolean isHourly() {
    return false;
  }

  /** A fixed period of real time, which daylight saving does not change. */
  record Every(Duration period) implements Recurrence {
    @Override
    public Optional<Instant> next(Instant previous, ZoneId zone) {
      return Optional.of(previous.plus(period));
    }

    @Override
    public Optional<Instant> notBefore(Instant limit, Instant previous, ZoneId zone) {
      long periods = Duration.between(previous, limit).minusMillis(1).dividedBy(period) + 1;
      return Optional.of(previous.plus(period.multipliedBy(Math.max(1, periods))));
    }
  }

  /** The moments of {@code when} or {@code once}. */
  record At(List<Moment> moments) implements Recurrence {
    @Override
    public Optional<Instant> next(Instant previous, ZoneId zone) {
      return moments.stream()
          .flatMap(moment -> moment.after(previous, zone).stream())
          .min(Comparator.naturalOrder());
    }
  }
}

package io.brine.sls.schedule;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A time on the wall clock: on one date, or every day or week. */
sealed interface Moment {
  /** The first occurrence strictly after the time. */
  Optional<Instant> after(Instant time, ZoneId zone);

  /** The last occurrence that is not after the time. */
  Optional<Instant> upTo(Instant time, ZoneId zone);

  /**
   * A time that daylight saving removes happens when the clock jumps, and one that it repeats
   * happens the first time only.
   */
  static Instant resolve(LocalDateTime local, ZoneId zone) {
    ZoneOffsetTransition transition = zone.getRules().getTransition(local);
    if (transition != null && transition.isGap()) {
      return transition.getInstant();
    }
    return local.atZone(zone).toInstant();
  }

  record Dated(LocalDateTime local, @Nullable ZoneOffset offset) implements Moment {
    Instant in(ZoneId zone) {
      return resolve(local, offset == null ? zone : offset);
    }

    @Override
    public Optional<Instant> after(Instant time, ZoneId zone) {
      return Optional.of(in(zone)).filter(instant -> instant.isAfter(time));
    }

    @Override
    public Optional<Instant> upTo(Instant time, ZoneId zone) {
      return Optional.of(in(zone)).filter(instant -> !instant.isAfter(time));
    }
  }

  /** Daily, unless it names a day of the week. */
  record Recurring(@Nullable DayOfWeek day, LocalTime clock) implements Moment {
    @Override
    public Optional<Instant> after(Instant time, ZoneId zone) {
      LocalDate date = LocalDate.ofInstant(time, zone);
      while (!fallsOn(date) || !on(date, zone).isAfter(time)) {
        date = date.plusDays(1);
      }
      return Optional.of(on(date, zone));
    }

    @Override
    public Optional<Instant> upTo(Instant time, ZoneId zone) {
      LocalDate date = LocalDate.ofInstant(time, zone);
      while (!fallsOn(date) || on(date, zone).isAfter(time)) {
        date = date.minusDays(1);
      }
      return Optional.of(on(date, zone));
    }

    private boolean fallsOn(LocalDate date) {
      return day == null || day == date.getDayOfWeek();
    }

    private Instant on(LocalDate date, ZoneId zone) {
      return resolve(date.atTime(clock), zone);
    }
  }
}

package io.brine.sls.schedule;

import com.cronutils.model.definition.CronDefinition;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import io.brine.sls.BrineException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A cron expression: five fields, and seconds as an optional sixth.
 *
 * <p>Across daylight saving, one that names its hours runs once for each time that it names, and
 * one that runs in every hour keeps its pace.
 */
final class CronTimes implements Recurrence {
  private static final int FIELDS = 5;

  private final ExecutionTime times;
  private final boolean everyHour;

  CronTimes(String expression) {
    List<String> fields = List.of(expand(expression.strip()).split("\\s+", -1));
    if (fields.size() != FIELDS && fields.size() != FIELDS + 1) {
      throw new BrineException("'%s' must have five fields".formatted(expression));
    }
    String seconds = fields.size() > FIELDS ? fields.get(FIELDS) : "0";
    String secondsFirst = seconds + " " + String.join(" ", fields.subList(0, FIELDS));
    try {
      times = ExecutionTime.forCron(new CronParser(definition()).parse(secondsFirst).validate());
    } catch (IllegalArgumentException e) {
      throw new BrineException("'%s' is not valid: %s".formatted(expression, e.getMessage()), e);
    }
    everyHour = fields.get(1).equals("*") || fields.get(1).equals("*/1");
  }

  @Override
  public Optional<Instant> next(Instant previous, ZoneId zone) {
    return everyHour ? byPace(previous, zone) : byWallClock(previous, zone);
  }

  @Override
  public boolean isHourly() {
    return everyHour;
  }

  private Optional<Instant> byWallClock(Instant previous, ZoneId zone) {
    Optional<LocalDateTime> local = nextLocal(LocalDateTime.ofInstant(previous, zone));
    while (local.isPresent() && !Moment.resolve(local.get(), zone).isAfter(previous)) {
      local = nextLocal(local.get());
    }
    return local.map(time -> Moment.resolve(time, zone));
  }

  private Optional<Instant> byPace(Instant previous, ZoneId zone) {
    ZoneOffsetTransition change = zone.getRules().nextTransition(previous);
    Optional<Instant> next = nextAt(previous, zone.getRules().getOffset(previous));
    while (change != null && next.isPresent() && !next.get().isBefore(change.getInstant())) {
      next = nextAt(change.getInstant().minusSeconds(1), change.getOffsetAfter());
      change = zone.getRules().nextTransition(change.getInstant());
    }
    return next;
  }

  private Optional<Instant> nextAt(Instant previous, ZoneOffset offset) {
    return nextLocal(LocalDateTime.ofInstant(previous, offset)).map(time -> time.toInstant(offset));
  }

  private Optional<LocalDateTime> nextLocal(LocalDateTime previous) {
    ZonedDateTime from = previous.truncatedTo(ChronoUnit.SECONDS).atZone(ZoneOffset.UTC);
    return times.nextExecution(from).map(ZonedDateTime::toLocalDateTime);
  }

  private static String expand(String expression) {
    return switch (expression.toLowerCase(Locale.ROOT)) {
      case "@hourly" -> "0 * * * *";
      case "@daily", "@midnight" -> "0 0 * * *";
      case "@weekly" -> "0 0 * * 0";
      case "@monthly" -> "0 0 1 * *";
      case "@yearly", "@annually" -> "0 0 1 1 *";
      default -> expression;
    };
  }

  private static CronDefinition definition() {
    CronDefinitionBuilder cron = CronDefinitionBuilder.defineCron();
    cron.withSeconds().withValidRange(0, 59).withStrictRange().and();
    cron.withMinutes().withValidRange(0, 59).withStrictRange().and();
    cron.withHours().withValidRange(0, 23).withStrictRange().and();
    cron.withDayOfMonth().supportsL().withValidRange(1, 31).and();
    cron.withMonth().withValidRange(1, 12).withStrictRange().and();
    cron.withDayOfWeek()
        .withValidRange(0, 7)
        .withMondayDoWValue(1)
        .withIntMapping(7, 0)
        .supportsHash()
        .and();
    return cron.instance();
  }
}

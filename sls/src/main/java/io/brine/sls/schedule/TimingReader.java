package io.brine.sls.schedule;

import io.brine.sls.BrineException;
import io.brine.sls.schedule.Limit.Missed;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Int;
import io.brine.sls.value.None;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Turns the timing keys of one entry into a {@link Timing}. */
final class TimingReader {
  private static final String DEFAULT_FORMAT = "%Y-%m-%dT%H:%M:%S";
  private static final List<String> UNITS = List.of("seconds", "minutes", "hours", "days");
  private static final double MAX_COUNT = 1e9;

  private final String name;
  private final Dict entry;

  TimingReader(String name, Dict entry) {
    this.name = name;
    this.entry = entry;
  }

  Timing read(String host, ZoneId zone) {
    Recurrence recurrence = recurrence();
    Timing.Rules rules =
        new Timing.Rules(
            recurrence,
            limits(recurrence instanceof Recurrence.Every, zone),
            key("run_explicit", TimingReader::explicit).orElse(List.of()),
            key("skip_explicit", TimingReader::explicit).orElse(List.of()),
            entry.flag("run_on_start"));
    Splay splay = key("splay", TimingReader::splay).orElse(Splay.NONE);
    return new Timing(rules, splay.delay(host + "\n" + name), zone);
  }

  private Recurrence recurrence() {
    List<String> kinds =
        Stream.concat(
                UNITS.stream().filter(this::has).limit(1),
                Stream.of("cron", "when", "once").filter(this::has))
            .toList();
    if (kinds.size() > 1) {
      throw invalid(String.join(" and ", kinds) + " cannot be used together");
    }
    if (kinds.isEmpty() && (entry.flag("run_on_start") || has("run_explicit"))) {
      return new Recurrence.At(List.of());
    }
    String format = entry.text("once_fmt", DEFAULT_FORMAT);
    return this.<Recurrence>key("cron", cron -> new CronTimes(cron.toString()))
        .or(() -> key("when", when -> at(items(when).map(TimingReader::moment))))
        .or(() -> key("once", once -> at(Stream.of(once(once.toString(), format)))))
        .orElseGet(this::interval);
  }

  private Recurrence interval() {
    if (UNITS.stream().noneMatch(this::has)) {
      throw invalid("it needs one of seconds, minutes, hours, days, cron, when or once");
    }
    Duration period = Duration.ZERO;
    for (String unit : UNITS) {
      ChronoUnit length = ChronoUnit.valueOf(unit.toUpperCase(Locale.ROOT));
      period = period.plus(key(unit, count -> duration(count, length)).orElse(Duration.ZERO));
    }
    if (period.isZero()) {
      throw invalid("its period must be longer than zero");
    }
    return new Recurrence.Every(period);
  }

  private List<Limit> limits(boolean interval, ZoneId zone) {
    List<Limit> limits = new ArrayList<>();
    key("until", until -> new Limit(until(moment(until)), true, Missed.DROPPED))
        .ifPresent(limits::add);
    key("after", after -> new Limit(after(moment(after)), true, Missed.DROPPED))
        .ifPresent(limits::add);
    boolean inside = !entry.dict("range").flag("invert");
    Missed outside = missed(interval);
    key("range", range -> new Limit(range(range, zone), inside, outside)).ifPresent(limits::add);
    Missed skipped = missed(entry.flag("run_after_skip_range"));
    key("skip_during_range", range -> new Limit(range(range, zone), false, skipped))
        .ifPresent(limits::add);
    return List.copyOf(limits);
  }

  private Missed missed(boolean postponed) {
    if (has("skip_function")) {
      return Missed.REPLACED;
    }
    return postponed ? Missed.POSTPONED : Missed.DROPPED;
  }

  private static Range until(Moment end) {
    return new Range(isDaily(end) ? new Moment.Recurring(null, LocalTime.MIDNIGHT) : null, end);
  }

  private static Range after(Moment start) {
    LocalTime last = LocalTime.MAX.truncatedTo(ChronoUnit.MILLIS);
    return new Range(start, isDaily(start) ? new Moment.Recurring(null, last) : null);
  }

  private static boolean isDaily(Moment moment) {
    if (moment instanceof Moment.Recurring recurring && recurring.day() != null) {
      throw new BrineException("it needs a date or a time of day, not a day of the week");
    }
    return moment instanceof Moment.Recurring;
  }

  private static Range range(Value value, ZoneId zone) {
    if (!(value instanceof Dict range) || !range.has("start") || !range.has("end")) {
      throw new BrineException("it must be a mapping with start and end");
    }
    Moment start = moment(range.get("start", None.NONE));
    Moment end = moment(range.get("end", None.NONE));
    if (start.equals(end)
        || (start instanceof Moment.Dated first && end.after(first.in(zone), zone).isEmpty())) {
      throw new BrineException("its end must be later than its start");
    }
    return new Range(start, end);
  }

  private static Splay splay(Value value) {
    if (!value.truthy()) {
      return Splay.NONE;
    }
    if (!(value instanceof Dict bounds)) {
      return new Splay(Duration.ZERO, duration(value, ChronoUnit.SECONDS));
    }
    Duration least = duration(bounds.get("start", None.NONE), ChronoUnit.SECONDS);
    Duration most = duration(bounds.get("end", None.NONE), ChronoUnit.SECONDS);
    if (most.compareTo(least) < 0) {
      throw new BrineException("its end must not be less than its start");
    }
    return new Splay(least, most);
  }

  private static List<Moment.Dated> explicit(Value times) {
    return items(times)
        .map(item -> item instanceof Dict time ? time : new Dict().put("time", item))
        .map(time -> Moments.parse(time.text("time", ""), time.text("time_fmt", DEFAULT_FORMAT)))
        .toList();
  }

  /** YAML writes a timestamp with a space where the default format has its T. */
  private static Moment once(String text, String format) {
    return Moments.parse(format.equals(DEFAULT_FORMAT) ? text.replace(' ', 'T') : text, format);
  }

  private static Moment moment(Value value) {
    if (value instanceof Int) {
      throw new BrineException(value + " is a number; put a time such as '17:00' in quotes");
    }
    return Moments.parse(value.toString());
  }

  private static Duration duration(Value value, ChronoUnit unit) {
    String text = value.toString().strip();
    if (!text.matches("\\d+(\\.\\d+)?") || Double.parseDouble(text) > MAX_COUNT) {
      throw new BrineException(value.repr() + " is not a number from 0 to 1000000000");
    }
    return Duration.ofMillis(Math.round(Double.parseDouble(text) * unit.getDuration().toMillis()));
  }

  private static Recurrence at(Stream<Moment> moments) {
    return new Recurrence.At(moments.toList());
  }

  private static Stream<Value> items(Value value) {
    return value instanceof Seq list ? list.items().stream() : Stream.of(value);
  }

  private boolean has(String key) {
    return !entry.get(key, None.NONE).isNone();
  }

  private <T> Optional<T> key(String key, Function<Value, T> reader) {
    try {
      return has(key) ? Optional.of(reader.apply(entry.get(key, None.NONE))) : Optional.empty();
    } catch (BrineException e) {
      throw invalid(key + ": " + e.getMessage());
    }
  }

  private BrineException invalid(String reason) {
    return new BrineException("Schedule '%s': %s".formatted(name, reason));
  }
}

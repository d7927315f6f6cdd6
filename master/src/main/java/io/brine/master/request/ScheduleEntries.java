package io.brine.master.request;

import io.brine.schemas.CatchUp;
import io.brine.schemas.Cause;
import io.brine.schemas.Overlap;
import io.brine.schemas.Schedule;
import io.brine.schemas.Source;
import io.brine.sls.BrineException;
import io.brine.sls.schedule.Timing;
import io.brine.sls.value.Arguments;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Json;
import io.brine.sls.value.Str;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Reads the master's {@code schedule:}, whose functions are runners. */
public final class ScheduleEntries {
  private static final List<String> OWN_KEYS =
      List.of(
          "function",
          "args",
          "kwargs",
          "maxrunning",
          "overlap",
          "catch_up",
          "enabled",
          "concurrent");

  /** Salt's keys that change nothing where every run is a job of the engine. */
  private static final List<String> WITHOUT_EFFECT =
      List.of("name", "jid_include", "return_job", "metadata", "persist");

  private ScheduleEntries() {}

  /** The enabled entries. A malformed one is a {@link BrineException} that names it. */
  public static List<Schedule> read(Dict schedule, Requests requests, String user) {
    List<Schedule> entries = new ArrayList<>();
    boolean enabled = new Options(schedule).flag("enabled", true);
    for (String name : schedule.keys()) {
      if (name.equals("enabled")) {
        continue;
      }
      if (!(schedule.get(name) instanceof Dict entry)) {
        throw new BrineException("The schedule entry '" + name + "' must be a mapping");
      }
      Timing.parse(name, entry, "", ZoneId.systemDefault());
      try {
        Schedule read = entry(name, entry, requests, user);
        if (enabled && new Options(entry).flag("enabled", true)) {
          entries.add(read);
        }
      } catch (BrineException e) {
        throw new BrineException(
            "The schedule entry '" + name + "' is invalid: " + e.getMessage(), e);
      }
    }
    return entries;
  }

  private static Schedule entry(String name, Dict entry, Requests requests, String user) {
    Options options = new Options(entry);
    options.refuse("schedule", "returner", "return_config", "return_kwargs", "skip_function");
    options.allowOnly(
        Stream.of(OWN_KEYS, WITHOUT_EFFECT, Timing.KEYS).flatMap(Collection::stream).toList(),
        "schedule");
    if (!(options.value("function") instanceof Str function)) {
      throw options.wrong("function", "the name of a runner");
    }
    Cause cause =
        Cause.newBuilder().setSource(Source.SCHEDULE).setOrigin(name).setUser(user).build();
    Arguments arguments = Calls.fromSaltList(options.value("args"), options.mapping("kwargs"));
    Dict timing = entry.copy();
    timing.entries().keySet().removeIf(key -> !Timing.KEYS.contains(key.toString()));
    return Schedule.newBuilder()
        .setName(name)
        .setTiming(Json.write(timing))
        .setRequest(requests.runner("", function.value(), arguments, cause))
        .setOverlap(choice(options, "overlap", Overlap.SKIP))
        .setMaxRunning(options.count("maxrunning", 1, 1))
        .setCatchUp(choice(options, "catch_up", CatchUp.NONE))
        .setRunOnStart(options.flag("run_on_start", false))
        .build();
  }

  private static <E extends Enum<E>> E choice(Options options, String name, E fallback) {
    List<E> choices = List.of(fallback.getDeclaringClass().getEnumConstants());
    String word = options.text(name, fallback.name());
    return choices.stream()
        .filter(choice -> choice.name().equalsIgnoreCase(word))
        .findFirst()
        .orElseThrow(
            () -> options.wrong(name, "one of " + choices.toString().toLowerCase(Locale.ROOT)));
  }
}

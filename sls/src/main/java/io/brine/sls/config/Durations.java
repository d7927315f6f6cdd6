package io.brine.sls.config;

import io.brine.sls.BrineException;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads lengths of time: seconds, or numbers with units such as {@code 30s} or {@code 1h30m}. */
public final class Durations {
  private static final Pattern PART =
      Pattern.compile("\\G(\\d{1,12}(?:\\.\\d{1,9})?) ?(ms|s|m|h|d|w|$) ?");
  private static final Map<String, Long> MILLIS =
      Map.of(
          "ms",
          1L,
          "",
          1000L,
          "s",
          1000L,
          "m",
          60_000L,
          "h",
          3_600_000L,
          "d",
          86_400_000L,
          "w",
          604_800_000L);
  private static final Duration LONGEST = Duration.ofDays(36_500);

  private Durations() {}

  public static Duration parse(String text) {
    String trimmed = text.strip();
    Matcher part = PART.matcher(trimmed);
    double millis = 0;
    int end = 0;
    while (part.find()) {
      millis += Double.parseDouble(part.group(1)) * MILLIS.getOrDefault(part.group(2), 0L);
      end = part.end();
    }
    if (end == 0 || end < trimmed.length() || millis > (double) LONGEST.toMillis()) {
      throw new BrineException("'" + text + "' is not a duration such as 30, 30s, 10m, 1h or 7d");
    }
    return Duration.ofMillis(Math.round(millis));
  }
}

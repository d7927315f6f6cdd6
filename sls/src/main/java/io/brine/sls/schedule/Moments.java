package io.brine.sls.schedule;

import io.brine.sls.BrineException;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates and times as people write them in a schedule. */
final class Moments {
  private static final Pattern CLOCK =
      Pattern.compile(
          "(?:(?<=\\d)t|(?<![\\d:]))(?<hour>\\d{1,2})(?=:|\\s*[ap]m)"
              + "(?::(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:\\.\\d+)?)?)?"
              + "\\s*(?<half>[ap]m)?\\s*(?<offset>z\\b|utc|gmt|[+-]\\d\\d:?\\d\\d)?");
  private static final Pattern WEEKDAY =
      Pattern.compile("\\b(mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\\b");
  private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})[-/](\\d\\d?)[-/](\\d\\d?)");
  private static final Pattern YEAR_LAST = Pattern.compile("(\\d\\d?)[-/.](\\d\\d?)[-/.](\\d{4})");
  private static final Pattern MONTH_FIRST = Pattern.compile("([a-z]{3,}) (\\d\\d?)\\D* (\\d{4})");
  private static final Pattern DAY_FIRST = Pattern.compile("(\\d\\d?)\\D* ([a-z]{3,}) (\\d{4})");
  private static final int MONTHS = 12;

  private Moments() {}

  static Moment parse(String text) {
    try {
      return read(text.toLowerCase(Locale.ROOT));
    } catch (DateTimeException e) {
      throw new BrineException(
          "'%s' is not a time like '5:00pm', 'Monday 17:00' or '2030-12-31 17:00'".formatted(text),
          e);
    }
  }

  /** Reads a date by a format of Python's {@code strptime}. */
  static Moment.Dated parse(String text, String format) {
    try {
      TemporalAccessor fields = formatter(format).parse(text);
      LocalTime clock = fields.query(TemporalQueries.localTime());
      return new Moment.Dated(
          LocalDate.from(fields).atTime(Objects.requireNonNullElse(clock, LocalTime.MIDNIGHT)),
          fields.query(TemporalQueries.offset()));
    } catch (DateTimeException e) {
      throw new BrineException("'%s' is not a date in the format %s".formatted(text, format), e);
    }
  }

  private static Moment read(String text) {
    Matcher clock = CLOCK.matcher(text);
    boolean hasClock = clock.find();
    LocalTime time = hasClock ? time(clock) : LocalTime.MIDNIGHT;
    ZoneOffset offset = hasClock ? offset(clock.group("offset")) : null;
    Matcher weekday = WEEKDAY.matcher(clock.replaceFirst(" "));
    DayOfWeek day = weekday.find() ? named(DayOfWeek.values(), weekday.group(1)) : null;
    String date = weekday.replaceFirst(" ").replaceAll("(,|\\bat\\b|\\s)+", " ").strip();
    if (!date.isEmpty()) {
      return new Moment.Dated(date(date).atTime(time), offset);
    }
    if (offset != null || (!hasClock && day == null)) {
      throw new DateTimeException("no date");
    }
    return new Moment.Recurring(day, time);
  }

  private static LocalTime time(Matcher clock) {
    int hour = number(clock.group("hour"));
    String half = clock.group("half");
    if (half != null && hour <= 12) {
      hour = hour % 12 + (half.equals("pm") ? 12 : 0);
    }
    return LocalTime.of(hour, number(clock.group("minute")), number(clock.group("second")));
  }

  private static @Nullable ZoneOffset offset(@Nullable String text) {
    if (text == null) {
      return null;
    }
    return Character.isLetter(text.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(text);
  }

  private static LocalDate date(String text) {
    Matcher date = YEAR_FIRST.matcher(text);
    if (date.matches()) {
      return LocalDate.of(number(date.group(1)), number(date.group(2)), number(date.group(3)));
    }
    if (date.usePattern(YEAR_LAST).matches()) {
      int year = number(date.group(3));
      int first = number(date.group(1));
      int second = number(date.group(2));
      return first > MONTHS ? LocalDate.of(year, second, first) : LocalDate.of(year, first, second);
    }
    if (date.usePattern(MONTH_FIRST).matches()) {
      Month month = named(Month.values(), date.group(1));
      return LocalDate.of(number(date.group(3)), month, number(date.group(2)));
    }
    if (date.usePattern(DAY_FIRST).matches()) {
      Month month = named(Month.values(), date.group(2));
      return LocalDate.of(number(date.group(3)), month, number(date.group(1)));
    }
    throw new DateTimeException("unknown form of date");
  }

  private static <T extends Enum<T>> T named(T[] choices, String prefix) {
    for (T choice : choices) {
      if (choice.name().startsWith(prefix.toUpperCase(Locale.ROOT))) {
        return choice;
      }
    }
    throw new DateTimeException("unknown name");
  }

  private static int number(@Nullable String digits) {
    return digits == null ? 0 : Integer.parseInt(digits);
  }

  private static DateTimeFormatter formatter(String format) {
    DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
    boolean directive = false;
    for (int i = 0; i < format.length(); i++) {
      char letter = format.charAt(i);
      if (directive) {
        boolean adjacent = format.startsWith("%", i + 1) || format.startsWith("%", i - 3);
        builder.appendPattern(pattern(letter, adjacent));
      } else if (letter != '%') {
        builder.appendLiteral(letter);
      }
      directive = !directive && letter == '%';
    }
    return builder.toFormatter(Locale.US);
  }

  /** A number that touches another needs both its digits. */
  private static String pattern(char directive, boolean adjacent) {
    int width = adjacent ? 2 : 1;
    return switch (directive) {
      case 'Y' -> "uuuu";
      case 'y' -> "uu";
      case 'm' -> "M".repeat(width);
      case 'd' -> "d".repeat(width);
      case 'H' -> "H".repeat(width);
      case 'I' -> "h".repeat(width);
      case 'M' -> "m".repeat(width);
      case 'S' -> "s".repeat(width);
      case 'f' -> "SSSSSS";
      case 'p' -> "a";
      case 'b' -> "MMM";
      case 'B' -> "MMMM";
      case 'a' -> "EEE";
      case 'A' -> "EEEE";
      case 'z' -> "[XXX][XX]";
      case '%' -> "'%'";
      default -> throw new BrineException("%" + directive + " is not supported in a time format");
    };
  }
}

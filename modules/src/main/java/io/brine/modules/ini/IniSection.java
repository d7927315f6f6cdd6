package io.brine.modules.ini;

import io.brine.sls.value.Dict;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The lines of one section, in order. Comments, blank lines and repeated keys are all kept. */
final class IniSection {
  /** An option; or, with no key, any other line. */
  private record Line(@Nullable String key, String value) {}

  private static final int NONE = -1;

  private final String separator;
  private final List<Line> lines = new ArrayList<>();
  private int indent;
  private boolean hasOptions;

  /** While reading: the option that an indented line would continue. */
  private int lastOption = NONE;

  IniSection(String separator) {
    this.separator = separator;
  }

  /** Indents a value's further lines and drops the blank ones, so that it reads back the same. */
  static String asOneValue(String value) {
    List<String> parts = value.lines().toList();
    StringBuilder text = new StringBuilder(parts.isEmpty() ? "" : parts.get(0));
    for (String part : parts.stream().skip(1).filter(part -> !part.isBlank()).toList()) {
      text.append(Character.isWhitespace(part.charAt(0)) ? "\n" : "\n  ").append(part);
    }
    return text.toString();
  }

  void read(String text) {
    String bare = text.stripLeading();
    int depth = text.length() - bare.length();
    if (bare.startsWith("#") || bare.startsWith(";") || bare.isEmpty()) {
      if (!lines.isEmpty() || !bare.isEmpty()) {
        lines.add(new Line(null, text));
      }
    } else if (depth > indent && isInValue()) {
      continueValue(text);
    } else {
      Line option = parse(bare);
      // Options are written unindented, and an indented flag would then continue the one above.
      lines.add(option == null ? new Line(null, hasOptions ? bare : text) : option);
      hasOptions |= option != null;
      lastOption = option == null ? NONE : lines.size() - 1;
      indent = depth;
    }
  }

  /** Only a value that starts below its key, or has several lines, goes on past a gap. */
  private boolean isInValue() {
    if (lastOption == NONE) {
      return false;
    }
    String value = lines.get(lastOption).value();
    return lastOption == lines.size() - 1 || value.isEmpty() || value.contains("\n");
  }

  private void continueValue(String text) {
    String key = lines.get(lastOption).key();
    List<Line> parts = lines.subList(lastOption, lines.size());
    String value = parts.stream().map(Line::value).collect(Collectors.joining("\n"));
    parts.clear();
    lines.add(new Line(key, value + "\n" + text));
  }

  private @Nullable Line parse(String bare) {
    int split = bare.indexOf(separator, 1);
    return split < 0
        ? null
        : new Line(
            bare.substring(0, split).strip(),
            bare.substring(split + separator.length()).stripLeading());
  }

  /** Drops the blank lines before the next header. */
  void close() {
    while (!lines.isEmpty()
        && lines.get(lines.size() - 1).key() == null
        && lines.get(lines.size() - 1).value().isBlank()) {
      lines.remove(lines.size() - 1);
    }
  }

  /** Of a repeated key, the last value counts. */
  Dict options() {
    Dict options = new Dict();
    for (Line line : lines) {
      if (line.key() != null) {
        options.put(line.key(), line.value());
      }
    }
    return options;
  }

  /** A new option takes the place of its commented-out form, or goes to the end. */
  void set(String key, String value) {
    int index =
        IntStream.range(0, lines.size())
            .filter(at -> key.equals(lines.get(at).key()))
            .max()
            .orElseGet(
                () ->
                    IntStream.range(0, lines.size())
                        .filter(at -> disables(lines.get(at), key))
                        .findFirst()
                        .orElse(-1));
    if (index < 0) {
      lines.add(new Line(key, value));
    } else {
      lines.set(index, new Line(key, value));
    }
  }

  private boolean disables(Line line, String key) {
    Line option =
        line.key() == null && line.value().startsWith("#")
            ? parse(line.value().replaceFirst("^#+\\s*", ""))
            : null;
    return option != null && key.equals(option.key());
  }

  void remove(String key) {
    lines.removeIf(line -> key.equals(line.key()));
  }

  String text() {
    String spaced = separator.isBlank() ? separator : " " + separator + " ";
    return lines.stream()
        .map(line -> (line.key() == null ? "" : line.key() + spaced) + line.value() + "\n")
        .collect(Collectors.joining());
  }
}

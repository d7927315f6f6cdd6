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

  private final String separator;
  private final List<Line> lines = new ArrayList<>();
  private int indent;

  IniSection(String separator) {
    this.separator = separator;
  }

  void read(String text) {
    String bare = text.stripLeading();
    int depth = text.length() - bare.length();
    Line last = lines.isEmpty() ? null : lines.get(lines.size() - 1);
    Line option = parse(bare);
    if (bare.startsWith("#") || bare.startsWith(";") || bare.isEmpty()) {
      if (last != null || !bare.isEmpty()) {
        lines.add(new Line(null, text));
      }
    } else if (last != null && last.key() != null && depth > indent) {
      lines.set(lines.size() - 1, new Line(last.key(), last.value() + "\n" + text));
    } else {
      lines.add(option == null ? new Line(null, text) : option);
      indent = depth;
    }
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

package io.brine.modules.migrate;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A state as its SLS spells it. It is read from the text with the Jinja blanked out, so that every
 * branch is seen and no template is run.
 */
record WrittenState(int line, String function, List<Argument> arguments) {
  /** Stands for what a template prints, and is part of no name. */
  static final String PRINTED = "\uFFFD";

  private static final Pattern TAGS =
      Pattern.compile(
          "(?s)\\{#.*?#}|\\{\\{.*?}}|\\{%[-+]?\\s*load_\\w+.*?endload\\s*[-+]?%}|\\{%.*?%}");
  private static final Pattern HEADING =
      Pattern.compile("( +)(\\w+(?:\\.\\w+)*)(?::\\s*(?:\\[])?)?");
  private static final Pattern SHORT_FORM = Pattern.compile("\\S.*: +([a-z_]\\w*\\.[a-z_]\\w*)");
  private static final Pattern ITEM = Pattern.compile("( +)- +([\\w.-]+)(:(?: +(.*))?)?");

  /** The value is its first line, without quotes. */
  record Argument(int line, String name, String value) {}

  Optional<Argument> argument(String name) {
    return arguments.stream().filter(argument -> argument.name().equals(name)).findFirst();
  }

  static List<WrittenState> read(String text) {
    List<String> lines =
        TAGS.matcher(text)
            .replaceAll(tag -> blank(tag.group()))
            .lines()
            .map(line -> line.replaceFirst("(^|\\s)#.*", "").stripTrailing())
            .toList();
    List<WrittenState> states = new ArrayList<>();
    int headingIndent = 0;
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      if (!line.isEmpty() && (indent(line) == 0 || headingIndent == 0)) {
        headingIndent = indent(line);
      }
      Matcher shortForm = SHORT_FORM.matcher(line);
      Matcher heading = HEADING.matcher(line);
      if (shortForm.matches()) {
        states.add(new WrittenState(i + 1, shortForm.group(1), List.of()));
      } else if (heading.matches() && indent(line) == headingIndent) {
        below(lines, i, heading.group(2)).ifPresent(states::add);
      }
    }
    return states;
  }

  /** The function is in the heading, or is the list's one bare word. */
  private static Optional<WrittenState> below(List<String> lines, int heading, String name) {
    String function = name;
    List<Argument> arguments = new ArrayList<>();
    int itemIndent = 0;
    for (int i = heading + 1; i < lines.size(); i++) {
      String line = lines.get(i);
      if (line.isEmpty()) {
        continue;
      }
      if (indent(line) + (line.strip().startsWith("- ") ? 1 : 0) <= indent(lines.get(heading))) {
        break;
      }
      itemIndent = itemIndent == 0 ? indent(line) : itemIndent;
      Matcher item = ITEM.matcher(line);
      if (item.matches() && indent(line) == itemIndent) {
        if (item.group(3) != null) {
          arguments.add(
              new Argument(
                  i + 1,
                  item.group(2),
                  Objects.toString(item.group(4), "").replaceAll("^['\"]|['\"]$", "")));
        } else if (!function.contains(".")) {
          function = name + "." + item.group(2);
        }
      }
    }
    return function.contains(".")
        ? Optional.of(new WrittenState(heading + 1, function, arguments))
        : Optional.empty();
  }

  private static String blank(String tag) {
    return (tag.startsWith("{{") ? PRINTED : "") + tag.replaceAll("[^\\n]", "");
  }

  private static int indent(String line) {
    return line.length() - line.stripLeading().length();
  }
}

package io.brine.cli.options;

import java.util.List;

/**
 * One option of a command.
 *
 * @param names its spellings, such as {@code -t} and {@code --timeout}
 * @param valueName what the help calls its value; empty for a flag
 */
public record Option(List<String> names, String valueName, String help) {
  public Option {
    names = List.copyOf(names);
  }

  /** An option without a value; spaces separate its spellings. */
  public static Option flag(String names, String help) {
    return valued(names, "", help);
  }

  public static Option valued(String names, String valueName, String help) {
    return new Option(List.of(names.split(" ")), valueName, help);
  }

  public boolean takesValue() {
    return !valueName.isEmpty();
  }

  /** The first long spelling, by which messages know the option. */
  public String name() {
    for (String name : names) {
      if (name.startsWith("--")) {
        return name;
      }
    }
    return names.get(0);
  }
}

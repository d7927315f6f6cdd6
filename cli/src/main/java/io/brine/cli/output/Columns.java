package io.brine.cli.output;

/** Pads text to a width. Longer text is left as it is. */
final class Columns {
  private Columns() {}

  static String right(String text, int width) {
    return padding(text, width) + text;
  }

  static String left(String text, int width) {
    return text + padding(text, width);
  }

  private static String padding(String text, int width) {
    return " ".repeat(Math.max(0, width - text.length()));
  }
}

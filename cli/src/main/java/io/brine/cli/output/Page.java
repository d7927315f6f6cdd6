package io.brine.cli.output;

/** Text for a person to read. Whatever is added loses its control characters on the way in. */
public final class Page {
  private final StringBuilder text;
  private final boolean colored;
  private final String margin;

  Page(boolean colored) {
    this(new StringBuilder(), colored, "");
  }

  private Page(StringBuilder text, boolean colored, String margin) {
    this.text = text;
    this.colored = colored;
    this.margin = margin;
  }

  /** The text with a question mark for each character that could command a terminal. */
  public static String harmless(String text) {
    char[] characters = text.replace("\r\n", "\n").toCharArray();
    for (int at = 0; at < characters.length; at++) {
      char each = characters[at];
      if (Character.isISOControl(each) && each != '\n' && each != '\t') {
        characters[at] = '?';
      }
    }
    return new String(characters);
  }

  /** A view that writes to the same text, further to the right. */
  Page indented(int columns) {
    return new Page(text, colored, margin + " ".repeat(columns));
  }

  /** Starts a new line. */
  Page line() {
    if (!text.isEmpty()) {
      text.append('\n');
    }
    text.append(margin);
    return this;
  }

  Page line(Color color, String words) {
    return line().add(color, words);
  }

  Page add(String words) {
    text.append(placed(words));
    return this;
  }

  Page add(Color color, String words) {
    text.append(colored ? color.around(placed(words)) : placed(words));
    return this;
  }

  private String placed(String words) {
    return harmless(words).replace("\n", "\n" + margin);
  }

  @Override
  public String toString() {
    return text.toString();
  }
}

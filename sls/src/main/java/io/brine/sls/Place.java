package io.brine.sls;

import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** A line of one of the user's files. */
public final class Place {
  private static final int LINES_AROUND = 2;
  private static final int MAX_EXCERPT_WIDTH = 160;

  private final String file;
  private final int line;
  private final String text;
  private final String rendered;

  /** The line counts from 1, and is 0 if unknown. The text is that of the whole file. */
  public Place(String file, int line, String text) {
    this(file, line, text, "");
  }

  private Place(String file, int line, String text, String rendered) {
    this.rendered = rendered;
    this.file = file;
    this.line = line;
    this.text = text;
  }

  public String file() {
    return file;
  }

  public int line() {
    return line;
  }

  /** The place that many lines further down. */
  public Place below(int lines) {
    return new Place(file, line + lines, text);
  }

  /** The same place, whose excerpt also shows what a template made of the line. */
  public Place renderedAs(String output) {
    return new Place(file, line, text, output);
  }

  /** A fault here, with an excerpt. */
  public SourceException error(String reason) {
    return new SourceException(file, line, reason, excerpt());
  }

  /** The numbered lines around this one, which is marked. */
  public String excerpt() {
    if (line <= 0) {
      return "";
    }
    int first = Math.max(1, line - LINES_AROUND);
    List<String> lines =
        text.lines().skip(first - 1L).limit(line + LINES_AROUND - first + 1L).toList();
    StringJoiner out = new StringJoiner("\n");
    for (int i = 0; i < lines.size(); i++) {
      String shown = shorten(lines.get(i));
      String mark = first + i == line ? ">" : " ";
      out.add(String.format(Locale.ROOT, "%s %4d | %s", mark, first + i, shown).stripTrailing());
    }
    if (!rendered.isBlank() && !lines.contains(rendered)) {
      out.add("rendered as: " + shorten(rendered.strip()));
    }
    return out.toString();
  }

  private static String shorten(String shown) {
    return shown.length() > MAX_EXCERPT_WIDTH
        ? shown.substring(0, MAX_EXCERPT_WIDTH) + "..."
        : shown;
  }

  @Override
  public String toString() {
    return line > 0 ? file + ", line " + line : file;
  }
}

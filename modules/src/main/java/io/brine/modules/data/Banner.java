package io.brine.modules.data;

import io.brine.modules.api.Default;
import io.brine.modules.api.InvocationException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The arguments of {@code slsutil.banner}. Its default words are Salt's, so no file changes. */
record Banner(
    @Default("72") int width,
    @Default("#") String commentchar,
    @Default("#") String borderchar,
    @Nullable String blockstart,
    @Nullable String blockend,
    @Default("THIS FILE IS MANAGED BY SALT - DO NOT EDIT") String title,
    @Default(
            "The contents of this file are managed by Salt. Any changes to this file may be overwritten automatically and without warning.")
        String text,
    boolean newline) {
  private static final int MAX_WIDTH = 1000;

  String draw() {
    String left = commentchar.stripTrailing();
    String right = commentchar.strip();
    int room = width - left.length() - right.length() - 2;
    if (room <= 0 || width > MAX_WIDTH || borderchar.isEmpty()) {
      throw new InvocationException(
          "A banner needs a border character, room for text and a width of at most " + MAX_WIDTH);
    }
    String border = commentchar + borderchar.substring(0, 1).repeat(room + 2) + right;
    String gap =
        commentchar + " ".repeat(Math.max(0, width - 2 * commentchar.length())) + commentchar;
    List<String> lines = new ArrayList<>(Stream.ofNullable(blockstart).toList());
    lines.addAll(List.of(border, gap));
    for (String line : wrap(title, room)) {
      int spare = room - line.length();
      // Python's str.center puts an odd space on the left only if the width is odd.
      int before = spare / 2 + (spare & room & 1);
      lines.add(left + " ".repeat(before + 1) + line + " ".repeat(spare - before + 1) + right);
    }
    lines.add(gap);
    for (String line : wrap(text, room)) {
      lines.add(left + " " + line + " ".repeat(room - line.length() + 1) + right);
    }
    lines.add(border);
    Stream.ofNullable(blockend).forEach(lines::add);
    return String.join("\n", lines) + (newline ? "\n" : "");
  }

  private static List<String> wrap(String paragraph, int room) {
    Pattern line = Pattern.compile("\\S.{0," + (room - 1) + "}(?= |$)|\\S{" + room + "}");
    return line.matcher(paragraph.replaceAll("\\s", " "))
        .results()
        .map(match -> match.group().stripTrailing())
        .toList();
  }
}

package io.brine.modules.file;

import io.brine.modules.fs.Lines;
import io.brine.sls.python.Regex;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Comments and uncomments the lines whose start matches an expression. */
final class Commenting {
  private static final Pattern PARTS =
      Pattern.compile("(\\(\\?[aiLmsux]+\\))?\\^*(.*?)((?<!\\\\)\\$)?", Pattern.DOTALL);

  private final String flags;
  private final String body;
  private final String tail;
  private final String mark;

  Commenting(String expression, String mark) {
    Matcher parts = PARTS.matcher(expression);
    boolean split = parts.matches();
    this.flags = split && parts.group(1) != null ? parts.group(1) : "";
    this.body = split ? parts.group(2) : expression;
    this.tail = split && parts.group(3) != null ? "\r?$" : "";
    this.mark = mark;
  }

  /** The expression without its flags and anchors. */
  String body() {
    return body;
  }

  String comment(String text) {
    Regex active = regex("(?!\\s*" + Regex.escape(mark) + ")", tail);
    return mapLines(text, line -> active.matchesStart(line) ? mark + line : line);
  }

  String uncomment(String text) {
    Regex commented = regex(Regex.escape(mark) + "\\s*", tail);
    return mapLines(text, line -> commented.matchesStart(line) ? stripLeading(line, mark) : line);
  }

  boolean isCommentedIn(String text) {
    return regex(Regex.escape(mark), "").isFoundIn(text);
  }

  boolean isActiveIn(String text) {
    return regex("^[ \t]*", tail).isFoundIn(text);
  }

  /** The line without any of these characters at its start. */
  static String stripLeading(String line, String characters) {
    int start = 0;
    while (start < line.length() && characters.indexOf(line.charAt(start)) >= 0) {
      start++;
    }
    return line.substring(start);
  }

  private Regex regex(String prefix, String suffix) {
    return Regex.compile(flags + prefix + "(?:" + body + ")" + suffix, Regex.MULTILINE);
  }

  private static String mapLines(String text, UnaryOperator<String> change) {
    return Lines.split(text).stream().map(change).collect(Collectors.joining());
  }
}

package io.brine.sls.jinja;

import io.brine.sls.BrineException;
import io.brine.sls.python.Text;
import io.brine.sls.value.Str;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the names, numbers, strings and operators inside a tag. */
final class TagLexer {
  private static final Set<String> PAIRS = Set.of("//", "**", "==", "!=", ">=", "<=");
  private static final String OPERATORS = "+-/*%~[](){}><=.:|,;";
  private static final int MAX_DIGITS = 4300;
  private static final Pattern FLOAT =
      Pattern.compile("(?<!\\.)\\d[\\d_]*+(?:(?:\\.\\d[\\d_]*+)?[eE][-+]?\\d+|\\.\\d[\\d_]*)");
  private static final Pattern INTEGER =
      Pattern.compile(
          "(?i)0b_?[01][01_]*|0o_?[0-7][0-7_]*|0x_?[\\da-f][\\da-f_]*|[1-9][\\d_]*|0[0_]*");

  private final Cursor cursor;
  private final String text;
  private final StringBuilder expectedBrackets = new StringBuilder();

  TagLexer(Cursor cursor) {
    this.cursor = cursor;
    this.text = cursor.text;
  }

  /** Stops before the delimiter and its sign. One inside brackets does not count. */
  void readUntil(String delimiter) {
    int line = cursor.line();
    while (!expectedBrackets.isEmpty() || !closes(delimiter)) {
      if (cursor.atEnd()) {
        throw cursor.fault(line, "this tag is never closed with '" + delimiter.strip() + "'");
      }
      readToken();
    }
    cursor.emit(Token.Kind.TAG_END, delimiter);
  }

  void readAll() {
    while (!cursor.atEnd()) {
      readToken();
    }
  }

  private boolean closes(String delimiter) {
    if (cursor.atEnd()) {
      return delimiter.equals("\n");
    }
    boolean signed = cursor.sees("-") || (cursor.sees("+") && !delimiter.equals("}}"));
    return text.startsWith(delimiter, cursor.at() + (signed ? 1 : 0));
  }

  private void readToken() {
    char first = text.charAt(cursor.at());
    if (Text.isSpace(first)) {
      cursor.moveTo(cursor.at() + 1);
    } else if (first >= '0' && first <= '9') {
      number();
    } else if (first == '_' || Character.isLetter(first)) {
      name();
    } else if (first == '"' || first == '\'') {
      string(first);
    } else {
      operator(first);
    }
  }

  private void number() {
    Matcher matcher =
        FLOAT.matcher(text).region(cursor.at(), text.length()).useTransparentBounds(true);
    boolean real = matcher.lookingAt();
    if ((!real && !matcher.usePattern(INTEGER).lookingAt())
        || matcher.group().length() > MAX_DIGITS) {
      throw cursor.fault("a number may have at most " + MAX_DIGITS + " digits");
    }
    cursor.emit(real ? Token.Kind.FLOAT : Token.Kind.INTEGER, matcher.group().replace("_", ""));
    cursor.moveTo(matcher.end());
  }

  private void name() {
    int end = cursor.at();
    while (end < text.length()
        && (text.charAt(end) == '_' || Character.isLetterOrDigit(text.charAt(end)))) {
      end++;
    }
    cursor.emit(Token.Kind.NAME, text.substring(cursor.at(), end));
    cursor.moveTo(end);
  }

  private void string(char quote) {
    int end = cursor.at() + 1;
    while (end < text.length() && text.charAt(end) != quote) {
      end += text.charAt(end) == '\\' ? 2 : 1;
    }
    if (end >= text.length()) {
      throw cursor.fault("this string is never closed");
    }
    try {
      cursor.emit(Token.Kind.STRING, Text.unescape(text.substring(cursor.at() + 1, end)));
    } catch (BrineException e) {
      throw cursor.fault(String.valueOf(e.getMessage()));
    }
    cursor.moveTo(end + 1);
  }

  private void operator(char first) {
    String pair = text.substring(cursor.at(), Math.min(text.length(), cursor.at() + 2));
    String operator = PAIRS.contains(pair) ? pair : String.valueOf(first);
    if (!PAIRS.contains(pair) && OPERATORS.indexOf(first) < 0) {
      throw cursor.fault("unexpected character " + new Str(operator).repr());
    }
    balance(first);
    cursor.emit(Token.Kind.OPERATOR, operator);
    cursor.moveTo(cursor.at() + operator.length());
  }

  private void balance(char bracket) {
    int opening = "([{".indexOf(bracket);
    int last = expectedBrackets.length() - 1;
    if (opening >= 0) {
      expectedBrackets.append(")]}".charAt(opening));
    } else if (")]}".indexOf(bracket) >= 0) {
      if (last < 0 || expectedBrackets.charAt(last) != bracket) {
        throw cursor.fault(
            "unexpected '"
                + bracket
                + "'"
                + (last < 0 ? "" : ", expected '" + expectedBrackets.charAt(last) + "'"));
      }
      expectedBrackets.setLength(last);
    }
  }
}

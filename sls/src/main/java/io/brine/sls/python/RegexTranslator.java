package io.brine.sls.python;

import io.brine.sls.BrineException;
import io.brine.sls.value.Str;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Rewrites the parts of a Python expression that Java reads differently. */
final class RegexTranslator {
  private static final Pattern REPEAT = Pattern.compile("\\{(\\d+|\\d*,\\d*)}");
  private static final Pattern OCTAL = Pattern.compile("0[0-7]{0,2}|[0-3][0-7]{2}");
  private static final Pattern CODE_POINT = Pattern.compile("U(\\p{XDigit}{8})");
  private static final Pattern NAMED_GROUP = Pattern.compile("\\?P<(\\w+)>");
  private static final Pattern NAMED_REFERENCE = Pattern.compile("\\?P=(\\w+)\\)");
  private static final Pattern COMMENT = Pattern.compile("\\?#[^)]*\\)");
  private static final Pattern FLAGS = Pattern.compile("\\?([aimsux]+)\\)");

  private final String source;
  private final Matcher ahead;
  private final StringBuilder out = new StringBuilder();
  private final Map<String, Integer> groups = new LinkedHashMap<>();
  private int flags;
  private int at;
  private int groupCount;

  RegexTranslator(String source, int flags) {
    this.source = source;
    this.flags = flags;
    this.ahead = REPEAT.matcher(source);
  }

  Regex translate() {
    while (at < source.length()) {
      char c = source.charAt(at++);
      switch (c) {
        case '\\' -> escape(false);
        case '[' -> characterClass();
        case '(' -> group();
        case '{' -> brace();
        case '^' -> out.append(has(Regex.MULTILINE) ? "(?<![^\\n])" : "^");
        default -> literal(c);
      }
    }
    try {
      return new Regex(Pattern.compile(out.toString(), javaFlags()), groups);
    } catch (PatternSyntaxException e) {
      throw fault(e.getDescription());
    }
  }

  private int javaFlags() {
    return Pattern.UNIX_LINES
        | (has(Regex.IGNORECASE) ? Pattern.CASE_INSENSITIVE : 0)
        | (has(Regex.MULTILINE) ? Pattern.MULTILINE : 0)
        | (has(Regex.DOTALL) ? Pattern.DOTALL : 0)
        | (has(Regex.ASCII) ? 0 : Pattern.UNICODE_CHARACTER_CLASS);
  }

  private void literal(char c) {
    if (has(Regex.VERBOSE) && c == '#') {
      int end = source.indexOf('\n', at);
      at = end < 0 ? source.length() : end;
    } else if (!has(Regex.VERBOSE) || !Character.isWhitespace(c)) {
      out.append(c);
    }
  }

  private void brace() {
    at--;
    if (take(REPEAT)) {
      out.append(ahead.group().replace("{,", "{0,"));
    } else {
      out.append("\\{");
      at++;
    }
  }

  private void group() {
    if (take(NAMED_GROUP)) {
      groups.put(ahead.group(1), ++groupCount);
      out.append('(');
    } else if (take(NAMED_REFERENCE)) {
      Integer number = groups.get(ahead.group(1));
      if (number == null) {
        throw fault("unknown group name '" + ahead.group(1) + "'");
      }
      out.append("(?:\\").append(number).append(')');
    } else if (take(FLAGS)) {
      ahead
          .group(1)
          .chars()
          .forEach(letter -> flags |= Regex.flags(new Str(Character.toString(letter))));
    } else if (source.startsWith("?(", at)) {
      throw fault("conditional groups are not supported");
    } else if (!take(COMMENT)) {
      groupCount += source.startsWith("?", at) ? 0 : 1;
      out.append('(');
    }
  }

  private void characterClass() {
    out.append('[');
    if (source.startsWith("^", at)) {
      out.append(source.charAt(at++));
    }
    int first = at;
    while (at < source.length()) {
      char c = source.charAt(at++);
      if (c == ']' && at - 1 > first) {
        out.append(c);
        return;
      }
      if (c == '\\') {
        escape(true);
      } else {
        out.append("[]&^".indexOf(c) >= 0 ? "\\" : "").append(c);
      }
    }
    throw fault("unterminated character set");
  }

  private void escape(boolean inClass) {
    if (at == source.length()) {
      throw fault("bad escape (end of pattern)");
    }
    if (take(OCTAL)) {
      out.append("\\x{")
          .append(Integer.toHexString(Integer.parseInt(ahead.group(), 8)))
          .append('}');
      return;
    }
    if (take(CODE_POINT)) {
      out.append("\\x{").append(ahead.group(1)).append('}');
      return;
    }
    char c = source.charAt(at++);
    if (c < 0x80 && Character.isLetter(c) && "AbBdDsSwWZafnrtvxuN".indexOf(c) < 0) {
      throw fault("bad escape \\" + c);
    }
    switch (c) {
      case 'Z' -> out.append("\\z");
      case 'v' -> out.append("\\x0B");
      case 'b' -> out.append(inClass ? "\\x08" : "\\b");
      default -> out.append('\\').append(c);
    }
  }

  private boolean take(Pattern pattern) {
    boolean found = ahead.usePattern(pattern).region(at, source.length()).lookingAt();
    if (found) {
      at = ahead.end();
    }
    return found;
  }

  private boolean has(int flag) {
    return (flags & flag) != 0;
  }

  private BrineException fault(String reason) {
    return new BrineException("invalid regular expression '" + source + "': " + reason);
  }
}

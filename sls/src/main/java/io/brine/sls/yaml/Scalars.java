package io.brine.sls.yaml;

import io.brine.sls.value.Bool;
import io.brine.sls.value.None;
import io.brine.sls.value.Real;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Pattern;

/** The types of unquoted text: YAML 1.1's, except that 0644 is decimal and a date stays text. */
final class Scalars {
  private static final int MAX_NUMBER_LENGTH = 4300;
  private static final Pattern INT =
      Pattern.compile(
          "[-+]?(?:0b_*[01][01_]*|0[0-7_]*|0x_*[0-9a-fA-F][0-9a-fA-F_]*|[1-9][0-9_]*(?::[0-5]?[0-9]){0,99})");
  private static final Pattern FLOAT =
      Pattern.compile(
          "(?:[-+]?[0-9][0-9_]*\\.[0-9_]*|\\.[0-9][0-9_]*)(?:[eE][-+][0-9]+)?"
              + "|[-+]?[0-9][0-9_]*(?::[0-5]?[0-9]){1,99}\\.[0-9_]*"
              + "|[-+]?\\.(?:inf|Inf|INF)|\\.(?:nan|NaN|NAN)");

  private Scalars() {}

  static Value resolve(String text) {
    return switch (text) {
      case "", "~", "null", "Null", "NULL" -> None.NONE;
      case "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON" -> Bool.TRUE;
      case "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF" -> Bool.FALSE;
      default -> numberOrText(text);
    };
  }

  private static Value numberOrText(String text) {
    char first = text.charAt(0);
    boolean numeric =
        (first >= '0' && first <= '9') || first == '-' || first == '+' || first == '.';
    if (!numeric || text.length() > MAX_NUMBER_LENGTH) {
      return new Str(text);
    }
    if (INT.matcher(text).matches()) {
      return integer(text);
    }
    return FLOAT.matcher(text).matches() ? real(text) : new Str(text);
  }

  static Value integer(String text) {
    boolean negative = text.startsWith("-");
    boolean signed = negative || text.startsWith("+");
    String digits = text.substring(signed ? 1 : 0).replace("_", "");
    BigInteger number = BigInteger.ZERO;
    if (digits.startsWith("0b") || digits.startsWith("0x")) {
      number = new BigInteger(digits.substring(2), digits.charAt(1) == 'b' ? 2 : 16);
    } else if (signed && digits.startsWith("0")) {
      // Salt drops leading zeros only where no sign precedes them.
      number = new BigInteger(digits, 8);
    } else {
      for (String part : digits.split(":", -1)) {
        number = number.multiply(BigInteger.valueOf(60)).add(new BigInteger(part));
      }
    }
    return Value.of(negative ? number.negate() : number);
  }

  static Value real(String text) {
    String digits = text.replace("_", "").toLowerCase(Locale.ROOT);
    double sign = digits.startsWith("-") ? -1 : 1;
    if (digits.endsWith(".inf")) {
      return new Real(sign * Double.POSITIVE_INFINITY);
    }
    if (digits.equals(".nan")) {
      return new Real(Double.NaN);
    }
    double number = 0;
    for (String part : digits.split(":", -1)) {
      number = number * 60 + Math.abs(Double.parseDouble(part));
    }
    return new Real(sign * number);
  }
}

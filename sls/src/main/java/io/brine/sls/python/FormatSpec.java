package io.brine.sls.python;

import io.brine.sls.BrineException;
import io.brine.sls.value.Real;
import io.brine.sls.value.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How one value is to be written by {@code %} or {@code format}.
 *
 * @param align one of {@code < > ^ =}, or a space for the type's own
 * @param precision negative if none was given
 * @param type a space if none was given
 */
record FormatSpec(
    String fill,
    char align,
    String sign,
    boolean alternate,
    int width,
    String grouping,
    int precision,
    char type) {
  private static final int MAX_WIDTH = 1_000_000;
  private static final Pattern SYNTAX =
      Pattern.compile(
          "(?s)(?:(.)?([<>=^]))?([-+ ]?)(#?)(0?)(\\d*)([,_]?)(?:\\.(\\d+))?([a-zA-Z%]?)");

  static FormatSpec parse(String spec, boolean forText) {
    Matcher parts = SYNTAX.matcher(spec);
    if (!parts.matches()) {
      throw new BrineException("Invalid format specifier '" + spec + "'");
    }
    boolean zeros = !parts.group(5).isEmpty();
    return new FormatSpec(
        Objects.requireNonNullElse(parts.group(1), zeros ? "0" : " "),
        Objects.requireNonNullElse(parts.group(2), zeros && !forText ? "=" : " ").charAt(0),
        parts.group(3).replace("-", ""),
        !parts.group(4).isEmpty(),
        size(parts.group(6)),
        parts.group(7),
        parts.group(8) == null ? -1 : size(parts.group(8)),
        (parts.group(9) + " ").charAt(0));
  }

  static int size(String digits) {
    if (digits.length() > 9 || Integer.parseInt("0" + digits) > MAX_WIDTH) {
      throw new BrineException("a width or precision may be at most " + MAX_WIDTH);
    }
    return Integer.parseInt("0" + digits);
  }

  String text(String text) {
    boolean cut = precision >= 0 && precision < Text.length(text);
    return pad("", cut ? text.substring(0, text.offsetByCodePoints(0, precision)) : text, '<');
  }

  String number(Value value) {
    boolean integral = !(value instanceof Real);
    if (integral && " dnboxXc".indexOf(type) >= 0) {
      return integer(Numbers.exact(value).toBigInteger());
    }
    if (" neEfFgG%".indexOf(type) < 0) {
      throw new BrineException(
          "Unknown format code '" + type + "' for object of type '" + value.typeName() + "'");
    }
    double number = value instanceof Real real ? real.value() : Numbers.exact(value).doubleValue();
    double size = Math.abs(type == '%' ? number * 100 : number);
    String digits =
        (Double.isFinite(size) ? real(size) : new Real(size).toString()) + (type == '%' ? "%" : "");
    return finish(Math.copySign(1, number) < 0 ? "-" : sign, digits, 3);
  }

  String integer(BigInteger number) {
    if (type == 'c') {
      if (number.bitLength() >= Integer.SIZE || !Character.isValidCodePoint(number.intValue())) {
        throw new BrineException(number + " is not the number of a character");
      }
      return pad("", Character.toString(number.intValue()), '>');
    }
    int radix =
        switch (type) {
          case 'b' -> 2;
          case 'o' -> 8;
          case 'x', 'X' -> 16;
          default -> 10;
        };
    String digits = number.abs().toString(radix);
    String prefix =
        (number.signum() < 0 ? "-" : sign) + (alternate && radix != 10 ? "0" + type : "");
    return finish(
        prefix, "0".repeat(Math.max(0, precision - digits.length())) + digits, radix == 10 ? 3 : 4);
  }

  private String real(double size) {
    BigDecimal exact = new BigDecimal(size);
    int places = precision < 0 ? 6 : precision;
    return switch (Character.toLowerCase(type)) {
      case 'f', '%' ->
          exact.setScale(places, RoundingMode.HALF_EVEN).toPlainString()
              + (alternate && places == 0 ? "." : "");
      case 'e' -> scientific(exact, places, false);
      default ->
          type == ' ' && precision < 0
              ? new Real(size).toString()
              : general(exact, Math.max(1, places));
    };
  }

  private String general(BigDecimal exact, int significant) {
    BigDecimal rounded = exact.round(new MathContext(significant, RoundingMode.HALF_EVEN));
    int exponent = exponent(rounded);
    if (exponent < -4 || exponent >= (type == ' ' ? significant - 1 : significant)) {
      return scientific(exact, significant - 1, !alternate);
    }
    String digits =
        (alternate
                ? rounded.setScale(significant - 1 - exponent, RoundingMode.HALF_EVEN)
                : rounded.stripTrailingZeros())
            .toPlainString();
    return type == ' ' && !digits.contains(".") ? digits + ".0" : digits;
  }

  private static String scientific(BigDecimal exact, int places, boolean dropZeros) {
    BigDecimal rounded = exact.round(new MathContext(places + 1, RoundingMode.HALF_EVEN));
    int exponent = exponent(rounded);
    BigDecimal mantissa = rounded.movePointLeft(exponent).setScale(places, RoundingMode.HALF_EVEN);
    return (dropZeros ? mantissa.stripTrailingZeros() : mantissa).toPlainString()
        + String.format(Locale.ROOT, "e%+03d", exponent);
  }

  private static int exponent(BigDecimal number) {
    return number.signum() == 0 ? 0 : number.precision() - number.scale() - 1;
  }

  private String finish(String prefix, String digits, int groupSize) {
    StringBuilder out =
        new StringBuilder(Character.isUpperCase(type) ? digits.toUpperCase(Locale.ROOT) : digits);
    int whole = 0;
    while (whole < digits.length()
        && Character.digit(digits.charAt(whole), groupSize == 4 ? 16 : 10) >= 0) {
      whole++;
    }
    for (int at = whole - groupSize; at > 0; at -= groupSize) {
      out.insert(at, grouping);
    }
    return pad(prefix, out.toString(), '>');
  }

  private String pad(String prefix, String body, char natural) {
    int missing = Math.max(0, width - prefix.length() - Text.length(body));
    return switch (align == ' ' ? natural : align) {
      case '<' -> prefix + body + fill.repeat(missing);
      case '>' -> fill.repeat(missing) + prefix + body;
      case '=' -> prefix + fill.repeat(missing) + body;
      default -> fill.repeat(missing / 2) + prefix + body + fill.repeat(missing - missing / 2);
    };
  }
}

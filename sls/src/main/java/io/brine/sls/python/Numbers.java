package io.brine.sls.python;

import io.brine.sls.BrineException;
import io.brine.sls.value.Bool;
import io.brine.sls.value.Ordering;
import io.brine.sls.value.Real;
import io.brine.sls.value.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Python's {@code int()} and {@code float()} of text. */
public final class Numbers {
  private static final int MAX_DIGITS = 4300;
  private static final Pattern INTEGER =
      Pattern.compile("([-+]?)(?:0([box])_?)?([0-9a-z]++(?:_[0-9a-z]++)*+)");
  private static final Pattern REAL =
      Pattern.compile("[-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:e[-+]?\\d+)?");

  private Numbers() {}

  /** With base 0, a prefix such as {@code 0x} decides. */
  public static Optional<Value> parseInteger(String text, int base) {
    Matcher parts = INTEGER.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (text.length() > MAX_DIGITS || !parts.matches()) {
      return Optional.empty();
    }
    String prefix = Objects.requireNonNullElse(parts.group(2), "");
    int named =
        switch (prefix) {
          case "b" -> 2;
          case "o" -> 8;
          case "x" -> 16;
          default -> 10;
        };
    int radix = base == 0 ? named : base;
    String digits = (radix == named ? "" : prefix) + parts.group(3).replace("_", "");
    try {
      return Optional.of(Value.of(new BigInteger(parts.group(1) + digits, radix)));
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  public static Optional<Value> parseReal(String text) {
    String plain = text.strip().toLowerCase(Locale.ROOT).replaceAll("(?<=\\d)_(?=\\d)", "");
    return switch (plain) {
      case "inf", "+inf", "infinity", "+infinity" ->
          Optional.of(new Real(Double.POSITIVE_INFINITY));
      case "-inf", "-infinity" -> Optional.of(new Real(Double.NEGATIVE_INFINITY));
      case "nan", "+nan", "-nan" -> Optional.of(new Real(Double.NaN));
      default ->
          REAL.matcher(plain).matches()
              ? Optional.of(new Real(Double.parseDouble(plain)))
              : Optional.empty();
    };
  }

  /** The exact value of an integer, boolean or finite float. */
  public static BigDecimal exact(Value number) {
    if (number instanceof Real real && Double.isFinite(real.value())) {
      return new BigDecimal(real.value());
    }
    if (number instanceof Real || !Ordering.isNumber(number)) {
      throw new BrineException(
          "a finite number is required, not "
              + (number instanceof Real ? number : number.typeName()));
    }
    return number instanceof Bool
        ? BigDecimal.valueOf(number.truthy() ? 1 : 0)
        : new BigDecimal(number.toString());
  }
}

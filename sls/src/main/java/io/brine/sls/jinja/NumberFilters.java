package io.brine.sls.jinja;

import io.brine.sls.BrineException;
import io.brine.sls.python.Numbers;
import io.brine.sls.python.PercentFormat;
import io.brine.sls.value.Int;
import io.brine.sls.value.Ordering;
import io.brine.sls.value.Real;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Filters that make or take numbers. */
final class NumberFilters {
  static final Builtins TABLE = new Builtins();

  private static final int MAX_PLACES = 400;
  private static final String UNITS = "kMGTPEZY";

  static {
    TABLE.add(
        "int(value, default, base)",
        call ->
            toInteger(call.input(), call.integer("base", 10))
                .orElse(call.get("default", new Int(0))));
    TABLE.add(
        "float(value, default)",
        call -> toReal(call.input()).orElse(call.get("default", new Real(0))));
    TABLE.add(
        "abs(x)",
        call -> Arithmetic.signed(Math.copySign(1, Coerce.real(call.input())) < 0, call.input()));
    TABLE.add("round(value, precision, method)", NumberFilters::round);
    TABLE.text("filesizeformat(value, binary)", NumberFilters::fileSize);
    TABLE.add("to_num(text)", call -> toNumber(call.input()));
    TABLE.add("human_to_bytes(size, default_unit, handle_metric)", NumberFilters::humanToBytes);
    TABLE.test(
        "is_hex(value)",
        call -> call.input() instanceof Str && Numbers.parseInteger(call.text(), 16).isPresent());
    TABLE.alias("to_num", "str_to_num");
  }

  private NumberFilters() {}

  private static Optional<Value> toInteger(Value value, int base) {
    if (value instanceof Str text) {
      return Numbers.parseInteger(text.value(), base)
          .or(() -> toReal(text).flatMap(real -> toInteger(real, base)));
    }
    boolean finite =
        value instanceof Real real
            ? Double.isFinite(real.value())
            : Coerce.isInteger(Undefined.refuse(value));
    return finite ? Optional.of(Value.of(Numbers.exact(value).toBigInteger())) : Optional.empty();
  }

  static Optional<Value> toReal(Value value) {
    if (value instanceof Str text) {
      return Numbers.parseReal(text.value());
    }
    return Ordering.isNumber(Undefined.refuse(value))
        ? Optional.of(new Real(Coerce.real(value)))
        : Optional.empty();
  }

  static Value toNumber(Value value) {
    Optional<Value> number =
        value instanceof Str text
            ? Numbers.parseInteger(text.value(), 10).or(() -> toReal(text))
            : toInteger(value, 10);
    return number.orElse(value);
  }

  private static Value round(Call call) {
    double value = Coerce.real(call.input());
    int places = Math.max(-MAX_PLACES, Math.min(MAX_PLACES, call.integer("precision", 0)));
    double scale = Math.pow(10, places);
    return switch (call.string("method", "common")) {
      case "common" -> {
        BigDecimal rounded = Numbers.exact(call.input()).setScale(places, RoundingMode.HALF_EVEN);
        yield call.input() instanceof Real
            ? new Real(Math.copySign(rounded.doubleValue(), value))
            : Value.of(rounded.toBigInteger());
      }
      case "ceil" -> new Real((Math.ceil(value * scale) + 0.0) / scale);
      case "floor" -> new Real(Math.floor(value * scale) / scale);
      default -> throw new BrineException("method must be common, ceil or floor");
    };
  }

  private static String fileSize(Call call) {
    double size = Coerce.real(toReal(call.input()).orElse(call.input()));
    int base = call.flag("binary") ? 1024 : 1000;
    if (size < base) {
      return size == 1 ? "1 Byte" : (long) size + " Bytes";
    }
    int unit = 0;
    while (unit < UNITS.length() - 1 && size >= Math.pow(base, unit + 2)) {
      unit++;
    }
    String letter = UNITS.substring(unit, unit + 1);
    String name = call.flag("binary") ? letter.toUpperCase(Locale.ROOT) + "iB" : letter + "B";
    return PercentFormat.format("%.1f " + name, new Real(size / Math.pow(base, unit + 1)));
  }

  private static Value humanToBytes(Call call) {
    Matcher parts = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)\\s*(.*)").matcher(call.text().strip());
    if (!parts.matches()) {
      return new Int(0);
    }
    String unit =
        (parts.group(2).isEmpty() ? call.string("default_unit", "B") : parts.group(2))
            .toLowerCase(Locale.ROOT);
    if (!unit.matches("b|[kmgtpezy](i?b)?")) {
      return new Int(0);
    }
    BigDecimal base =
        BigDecimal.valueOf(unit.length() == 2 && call.flag("handle_metric") ? 1000 : 1024);
    int power = UNITS.toLowerCase(Locale.ROOT).indexOf(unit.charAt(0)) + 1;
    return Value.of(new BigDecimal(parts.group(1)).multiply(base.pow(power)).toBigInteger());
  }
}

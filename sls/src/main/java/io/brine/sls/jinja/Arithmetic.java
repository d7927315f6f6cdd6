package io.brine.sls.jinja;

import io.brine.sls.BrineException;
import io.brine.sls.value.Real;
import io.brine.sls.value.Value;
import java.math.BigInteger;

/** Python's numbers: integers of any size, and division that rounds down. */
final class Arithmetic {
  private Arithmetic() {}

  static Value signed(boolean negative, Value value) {
    if (value instanceof Real real) {
      return negative ? new Real(-real.value()) : real;
    }
    BigInteger number = Coerce.integer(value);
    return Value.of(negative ? number.negate() : number);
  }

  static Value apply(Value left, String operator, Value right) {
    boolean divides = operator.equals("/") || operator.equals("//") || operator.equals("%");
    boolean inverts = operator.equals("**") && Coerce.real(right) < 0;
    if ((divides && !right.truthy()) || (inverts && !left.truthy())) {
      throw new BrineException("division by zero");
    }
    if (left instanceof Real || right instanceof Real || operator.equals("/") || inverts) {
      return new Real(onReals(Coerce.real(left), operator, Coerce.real(right)));
    }
    BigInteger result = onIntegers(Coerce.integer(left), operator, Coerce.integer(right));
    checkBits(result.bitLength());
    return Value.of(result);
  }

  private static BigInteger onIntegers(BigInteger left, String operator, BigInteger right) {
    return switch (operator) {
      case "+" -> left.add(right);
      case "-" -> left.subtract(right);
      case "*" -> left.multiply(right);
      case "//" -> left.subtract(modulo(left, right)).divide(right);
      case "%" -> modulo(left, right);
      default -> {
        int exponent = Coerce.index(Value.of(right));
        checkBits((left.abs().bitLength() - 1L) * exponent);
        yield left.pow(exponent);
      }
    };
  }

  private static BigInteger modulo(BigInteger left, BigInteger right) {
    BigInteger rest = left.remainder(right);
    return rest.signum() * right.signum() < 0 ? rest.add(right) : rest;
  }

  private static double onReals(double left, String operator, double right) {
    return switch (operator) {
      case "+" -> left + right;
      case "-" -> left - right;
      case "*" -> left * right;
      case "/" -> left / right;
      case "//" -> Math.copySign(Math.rint((left - modulo(left, right)) / right), left / right);
      case "%" -> modulo(left, right);
      default -> Math.pow(left, right);
    };
  }

  private static double modulo(double left, double right) {
    double rest = left % right;
    return Math.copySign(rest != 0 && (rest < 0) != (right < 0) ? rest + right : rest, right);
  }

  private static void checkBits(long bits) {
    if (bits > Limits.MAX_INTEGER_BITS) {
      throw new BrineException(
          "the integer would have more than " + Limits.MAX_INTEGER_BITS + " bits");
    }
  }
}

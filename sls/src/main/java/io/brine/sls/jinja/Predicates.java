package io.brine.sls.jinja;

import io.brine.sls.value.BigInt;
import io.brine.sls.value.Bool;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Int;
import io.brine.sls.value.Ordering;
import io.brine.sls.value.Real;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;

/** Jinja's and Salt's tests. */
final class Predicates {
  static final Builtins TABLE = new Builtins();

  static {
    TABLE.test("defined(value)", call -> isDefined(call.input()));
    TABLE.test("undefined(value)", call -> !isDefined(call.input()));
    TABLE.test("none(value)", call -> call.input().isNone());
    TABLE.test("boolean(value)", call -> call.input() instanceof Bool);
    TABLE.test("true(value)", call -> call.input() == Bool.TRUE);
    TABLE.test("false(value)", call -> call.input() == Bool.FALSE);
    TABLE.test(
        "integer(value)", call -> call.input() instanceof Int || call.input() instanceof BigInt);
    TABLE.test("float(value)", call -> call.input() instanceof Real);
    TABLE.test("number(value)", call -> Ordering.isNumber(call.input()));
    TABLE.test("string(value)", call -> call.input() instanceof Str);
    TABLE.test("mapping(value)", call -> call.input() instanceof Dict);
    TABLE.test("list(value)", call -> call.input() instanceof Seq list && !list.isTuple());
    TABLE.test("iterable(value)", call -> Coerce.isIterable(call.input()));
    TABLE.test(
        "sequence(value)",
        call -> !(call.input() instanceof Undefined) && Coerce.isIterable(call.input()));
    TABLE.test("callable(value)", call -> call.input() instanceof Invocable);
    TABLE.test("escaped(value)", call -> call.render().isSafe(call.input()));
    TABLE.test("lower(value)", call -> StringMethods.hasOnlyCase(call.text(), false));
    TABLE.test("upper(value)", call -> StringMethods.hasOnlyCase(call.text(), true));
    TABLE.test("odd(value)", call -> leaves(call.input(), new Int(2), 1));
    TABLE.test("even(value)", call -> leaves(call.input(), new Int(2), 0));
    TABLE.test("divisibleby(value, num)", call -> leaves(call.input(), call.get("num"), 0));
    TABLE.test("sameas(value, other)", call -> same(call.input(), call.get("other")));
    TABLE.test("in(value, seq)", call -> Operators.contains(call.get("seq"), call.input()));
    TABLE.test("filter(value)", call -> Library.findFilter(call.text()) != null);
    TABLE.test("test(value)", call -> TABLE.find(call.text()) != null);
    TABLE.test(
        "match(txt, rgx, ignorecase, multiline)",
        call -> SaltTextFilters.regex(call).matchesStart(SaltTextFilters.subject(call)));
    comparison("==", "eq", "equalto");
    comparison("!=", "ne");
    comparison("<", "lt", "lessthan");
    comparison("<=", "le");
    comparison(">", "gt", "greaterthan");
    comparison(">=", "ge");
  }

  private Predicates() {}

  private static void comparison(String operator, String... names) {
    TABLE.test(
        operator + "(value, other)",
        call -> Operators.compare(call.input(), operator, call.get("other")));
    TABLE.alias(operator, names);
  }

  private static boolean isDefined(Value value) {
    return !(value instanceof Undefined
        || (value instanceof SaltFunctions salt && salt.isMissingModule()));
  }

  private static boolean leaves(Value value, Value divisor, int rest) {
    return Operators.equal(Operators.apply(value, "%", divisor), new Int(rest));
  }

  @SuppressWarnings("ReferenceEquality")
  private static boolean same(Value left, Value right) {
    return (left instanceof Dict || left instanceof Seq) ? left == right : left.equals(right);
  }
}

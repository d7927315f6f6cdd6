package io.brine.sls.jinja;

import io.brine.sls.python.Numbers;
import io.brine.sls.value.Bool;
import io.brine.sls.value.None;
import io.brine.sls.value.Real;
import io.brine.sls.value.Str;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Parses expressions by recursive descent, with one method for each level of precedence. */
final class ExpressionParser {
  private static final Set<String> COMPARISONS = Set.of("==", "!=", "<", "<=", ">", ">=");

  /** From the loosest to the tightest. */
  private static final List<Set<String>> ARITHMETIC =
      List.of(Set.of("+", "-"), Set.of("~"), Set.of("*", "/", "//", "%"), Set.of("**"));

  private static final Expr NONE = new Expr.Literal(None.NONE);

  private final Tokens tokens;

  ExpressionParser(Tokens tokens) {
    this.tokens = tokens;
  }

  Expr expression() {
    tokens.descend();
    Expr value = or();
    while (tokens.take("if")) {
      Expr test = or();
      value =
          new Expr.Conditional(
              test,
              value,
              tokens.take("else") ? expression() : new Expr.Literal(Undefined.NO_ELSE));
    }
    tokens.ascend();
    return value;
  }

  /** One expression, or several with commas between them. */
  Expr tuple(boolean withConditional) {
    Expr first = withConditional ? expression() : or();
    if (!tokens.sees(",")) {
      return first;
    }
    List<Expr> items = new ArrayList<>(List.of(first));
    while (tokens.take(",")
        && !tokens.sees(")")
        && !tokens.sees(Token.Kind.TAG_END)
        && !tokens.sees(Token.Kind.END)) {
      items.add(withConditional ? expression() : or());
    }
    return new Expr.Sequence(items, true);
  }

  private Expr or() {
    Expr left = and();
    while (tokens.take("or")) {
      left = new Expr.ShortCircuit(left, true, and());
    }
    return left;
  }

  private Expr and() {
    Expr left = not();
    while (tokens.take("and")) {
      left = new Expr.ShortCircuit(left, false, not());
    }
    return left;
  }

  private Expr not() {
    if (!tokens.take("not")) {
      return comparison();
    }
    tokens.descend();
    Expr operand = not();
    tokens.ascend();
    return new Expr.Not(operand);
  }

  private Expr comparison() {
    Expr first = arithmetic(0);
    List<String> operators = new ArrayList<>();
    List<Expr> operands = new ArrayList<>();
    while (true) {
      if (seesOperator(COMPARISONS) || tokens.sees("in")) {
        operators.add(tokens.next().text());
      } else if (tokens.take("not", "in")) {
        operators.add("not in");
      } else {
        return operators.isEmpty() ? first : new Expr.Comparison(first, operators, operands);
      }
      operands.add(arithmetic(0));
    }
  }

  private Expr arithmetic(int level) {
    if (level == ARITHMETIC.size()) {
      return filtersAndTests(signed());
    }
    Expr left = arithmetic(level + 1);
    while (seesOperator(ARITHMETIC.get(level))) {
      left = new Expr.Binary(left, tokens.next().text(), arithmetic(level + 1));
    }
    return left;
  }

  private boolean seesOperator(Set<String> operators) {
    return tokens.sees(Token.Kind.OPERATOR) && operators.contains(tokens.peek().text());
  }

  private Expr signed() {
    if (!tokens.sees("-") && !tokens.sees("+")) {
      return postfix(primary());
    }
    tokens.descend();
    Expr signed = new Expr.Signed(tokens.next().is("-"), signed());
    tokens.ascend();
    return signed;
  }

  private Expr primary() {
    Token token = tokens.peek();
    return switch (token.kind()) {
      case NAME -> named(tokens.name());
      case STRING -> string();
      case INTEGER -> new Expr.Literal(Numbers.parseInteger(tokens.next().text(), 0).orElseThrow());
      case FLOAT -> new Expr.Literal(new Real(Double.parseDouble(tokens.next().text())));
      default -> bracketed();
    };
  }

  private static Expr named(String name) {
    return switch (name) {
      case "true", "True" -> new Expr.Literal(Bool.TRUE);
      case "false", "False" -> new Expr.Literal(Bool.FALSE);
      case "none", "None" -> NONE;
      default -> new Expr.Name(name);
    };
  }

  private Expr string() {
    StringBuilder text = new StringBuilder();
    while (tokens.sees(Token.Kind.STRING)) {
      text.append(tokens.next().text());
    }
    return new Expr.Literal(new Str(text.toString()));
  }

  private Expr bracketed() {
    List<Expr> items = new ArrayList<>();
    if (tokens.take("(")) {
      Expr inner = tokens.sees(")") ? new Expr.Sequence(items, true) : tuple(true);
      tokens.expect(")");
      return inner;
    }
    if (tokens.take("[")) {
      while (tokens.hasItem("]", items.isEmpty())) {
        items.add(expression());
      }
      return new Expr.Sequence(items, false);
    }
    if (!tokens.take("{")) {
      throw tokens.expected("an expression");
    }
    List<Expr> values = new ArrayList<>();
    while (tokens.hasItem("}", items.isEmpty())) {
      items.add(expression());
      tokens.expect(":");
      values.add(expression());
    }
    return new Expr.Mapping(items, values);
  }

  private Expr postfix(Expr start) {
    Expr value = start;
    while (true) {
      if (tokens.take(".")) {
        value =
            tokens.sees(Token.Kind.INTEGER)
                ? new Expr.Item(value, primary())
                : new Expr.Attribute(value, tokens.name());
      } else if (tokens.take("[")) {
        value = subscript(value);
        tokens.expect("]");
      } else if (tokens.sees("(")) {
        value = new Expr.Invocation(tokens.place(), value, arguments());
      } else {
        return value;
      }
    }
  }

  private Expr subscript(Expr owner) {
    Expr start = tokens.sees(":") ? NONE : tuple(true);
    if (!tokens.take(":")) {
      return new Expr.Item(owner, start);
    }
    Expr stop = sliceBound();
    return new Expr.Slice(owner, start, stop, tokens.take(":") ? sliceBound() : NONE);
  }

  private Expr sliceBound() {
    return tokens.sees(":") || tokens.sees("]") ? NONE : expression();
  }

  private Expr filtersAndTests(Expr start) {
    Expr value = start;
    while (true) {
      if (tokens.take("|")) {
        value = filter(value);
      } else if (tokens.take("is")) {
        value = tokens.take("not") ? new Expr.Not(test(value)) : test(value);
      } else if (tokens.sees("(")) {
        value = new Expr.Invocation(tokens.place(), value, arguments());
      } else {
        return value;
      }
    }
  }

  Expr filter(Expr input) {
    return new Expr.Filter(
        input, tokens.name(), tokens.sees("(") ? arguments() : ArgumentList.NONE);
  }

  private Expr test(Expr input) {
    String name = tokens.name();
    if (tokens.sees("(")) {
      return new Expr.Check(input, name, arguments());
    }
    boolean hasArgument =
        switch (tokens.peek().kind()) {
          case NAME ->
              !tokens.sees("else")
                  && !tokens.sees("or")
                  && !tokens.sees("and")
                  && !tokens.sees("if");
          case STRING, INTEGER, FLOAT -> true;
          default -> tokens.sees("[") || tokens.sees("{");
        };
    if (!hasArgument) {
      return new Expr.Check(input, name, ArgumentList.NONE);
    }
    return new Expr.Check(
        input, name, new ArgumentList(List.of(new ArgumentList.Argument("", postfix(primary())))));
  }

  private ArgumentList arguments() {
    tokens.expect("(");
    List<ArgumentList.Argument> arguments = new ArrayList<>();
    while (tokens.hasItem(")", arguments.isEmpty())) {
      String label = "";
      if (tokens.sees("*") || tokens.sees("**")) {
        label = tokens.next().text();
      } else if (tokens.peek(1).is("=")) {
        label = tokens.name();
        tokens.next();
      } else if (!arguments.isEmpty() && !arguments.get(arguments.size() - 1).label().isEmpty()) {
        throw tokens.fault("a positional argument follows a keyword argument");
      }
      arguments.add(new ArgumentList.Argument(label, expression()));
    }
    return new ArgumentList(arguments);
  }
}

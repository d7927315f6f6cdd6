package io.brine.sls.jinja;

import io.brine.sls.BrineException;
import io.brine.sls.value.Arguments;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The arguments of a call, as written. */
record ArgumentList(List<Argument> arguments) {
  static final ArgumentList NONE = new ArgumentList(List.of());

  /** The label is a keyword, {@code *}, {@code **}, or empty for an argument by position. */
  record Argument(String label, Expr value) {}

  /** The leading values come before those that were written. */
  Arguments evaluate(Scope scope, Value... leading) {
    List<Value> positional = new ArrayList<>(Arrays.asList(leading));
    Dict keywords = new Dict();
    for (Argument argument : arguments) {
      Value value = argument.value().evaluate(scope);
      switch (argument.label()) {
        case "" -> positional.add(value);
        case "*" -> positional.addAll(Coerce.items(value));
        case "**" ->
            Coerce.dict(value)
                .entries()
                .forEach((key, item) -> addKeyword(keywords, key.toString(), item));
        default -> addKeyword(keywords, argument.label(), value);
      }
    }
    return new Arguments(positional, keywords);
  }

  private static void addKeyword(Dict keywords, String name, Value value) {
    if (keywords.has(name)) {
      throw new BrineException("got multiple values for keyword argument '" + name + "'");
    }
    keywords.put(name, value);
  }
}

package io.brine.sls.jinja;

import io.brine.sls.BrineException;
import io.brine.sls.value.Arguments;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A macro, with the scope in which it was defined. */
final class Macro implements HasAttributes, Invocable {
  record Parameter(String name, @Nullable Expr fallback) {}

  /** A macro takes further arguments only if its body names {@code varargs} or {@code kwargs}. */
  record Definition(
      String name,
      List<Parameter> parameters,
      Body body,
      boolean takesVarargs,
      boolean takesKwargs,
      boolean takesCaller) {}

  private final Definition definition;
  private final Scope home;

  Macro(Definition definition, Scope home) {
    this.definition = definition;
    this.home = home;
  }

  @Override
  public Value call(Arguments arguments, Scope caller) {
    return home.render().limits().nested(() -> definition.body().capture(bind(arguments)));
  }

  private Scope bind(Arguments arguments) {
    Scope scope = home.child();
    List<Value> positional = arguments.positional();
    List<Parameter> parameters = definition.parameters();
    Dict keywords = arguments.keywords().copy();
    for (int i = 0; i < parameters.size(); i++) {
      Parameter parameter = parameters.get(i);
      Value given = i < positional.size() ? positional.get(i) : keywords.remove(parameter.name());
      scope.set(parameter.name(), given != null ? given : fallback(parameter, scope));
    }
    if (definition.takesCaller() && !scope.own().containsKey("caller")) {
      Value caller = keywords.remove("caller");
      scope.set(
          "caller",
          caller != null
              ? caller
              : scope.render().undefined(() -> "'caller' is undefined: use a call block."));
    }
    bindRest(
        positional.subList(Math.min(parameters.size(), positional.size()), positional.size()),
        keywords,
        scope);
    return scope;
  }

  private void bindRest(List<Value> positional, Dict keywords, Scope scope) {
    if (definition.takesKwargs()) {
      scope.own().putIfAbsent("kwargs", keywords);
    } else if (!keywords.isEmpty()) {
      throw new BrineException(
          "macro '"
              + definition.name()
              + "' takes no keyword argument '"
              + keywords.keys().get(0)
              + "'");
    }
    if (definition.takesVarargs()) {
      scope.own().putIfAbsent("varargs", Seq.tuple(positional));
    } else if (!positional.isEmpty()) {
      throw new BrineException(
          "macro '"
              + definition.name()
              + "' takes not more than "
              + definition.parameters().size()
              + " argument(s)");
    }
  }

  private static Value fallback(Parameter parameter, Scope scope) {
    Expr fallback = parameter.fallback();
    return fallback != null
        ? fallback.evaluate(scope)
        : scope.render().undefined(() -> "parameter '" + parameter.name() + "' was not provided");
  }

  @Override
  public @Nullable Value attribute(String name) {
    return switch (name) {
      case "name" -> new Str(definition.name());
      case "arguments" ->
          Seq.tuple(
              definition.parameters().stream()
                  .map(parameter -> new Str(parameter.name()))
                  .toList());
      case "catch_varargs" -> Value.of(definition.takesVarargs());
      case "catch_kwargs" -> Value.of(definition.takesKwargs());
      case "caller" -> Value.of(definition.takesCaller());
      default -> null;
    };
  }

  @Override
  public String toString() {
    return "<Macro '" + definition.name() + "'>";
  }
}

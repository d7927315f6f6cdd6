package io.brine.sls.jinja;

import io.brine.sls.BrineException;
import io.brine.sls.value.Arguments;
import io.brine.sls.value.Dict;
import io.brine.sls.value.None;
import io.brine.sls.value.Value;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The arguments that a {@link Builtin} was given, by the names in its signature. */
record Call(String function, List<String> parameters, Arguments arguments, Scope scope) {
  /** The first argument: what a filter or test is applied to, or the owner of a method. */
  Value input() {
    return get(parameters.get(0));
  }

  /** The input as Python's {@code str()} gives it. */
  String text() {
    return Coerce.text(input());
  }

  List<Value> items() {
    return Coerce.items(input());
  }

  @Nullable Value find(String name) {
    int index = parameters.indexOf(name);
    return index >= 0 && index < arguments.positional().size()
        ? arguments.positional().get(index)
        : arguments.keywords().get(name);
  }

  Value get(String name) {
    Value value = find(name);
    if (value == null) {
      throw new BrineException(function + "() is missing the argument '" + name + "'");
    }
    return value;
  }

  Value get(String name, Value fallback) {
    return Objects.requireNonNullElse(find(name), fallback);
  }

  /** Whether the argument was given, and is not None. */
  boolean has(String name) {
    return !get(name, None.NONE).isNone();
  }

  String string(String name) {
    return Coerce.string(get(name));
  }

  String string(String name, String fallback) {
    return has(name) ? string(name) : fallback;
  }

  int integer(String name) {
    return Coerce.index(get(name));
  }

  int integer(String name, int fallback) {
    return has(name) ? integer(name) : fallback;
  }

  boolean flag(String name) {
    return flag(name, false);
  }

  boolean flag(String name, boolean fallback) {
    return get(name, Value.of(fallback)).truthy();
  }

  /** The positional arguments beyond the named ones. */
  List<Value> rest() {
    List<Value> positional = arguments.positional();
    return positional.subList(Math.min(parameters.size(), positional.size()), positional.size());
  }

  Dict keywords() {
    return arguments.keywords();
  }

  Render render() {
    return scope.render();
  }
}

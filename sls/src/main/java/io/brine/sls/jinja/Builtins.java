package io.brine.sls.jinja;

import io.brine.sls.value.None;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A table of functions. Each class of them fills its own when it is first needed. */
final class Builtins {
  private final Map<String, Builtin> functions = new HashMap<>();

  void add(String signature, Function<Call, Value> body) {
    Builtin builtin = Builtin.of(signature, body);
    functions.put(builtin.name(), builtin);
  }

  void text(String signature, Function<Call, String> body) {
    add(signature, call -> new Str(body.apply(call)));
  }

  void test(String signature, Predicate<Call> body) {
    add(signature, call -> Value.of(body.test(call)));
  }

  /** A method that changes its owner, and returns None. */
  void action(String signature, Consumer<Call> body) {
    add(
        signature,
        call -> {
          body.accept(call);
          return None.NONE;
        });
  }

  void alias(String name, String... others) {
    for (String other : others) {
      functions.put(other, Objects.requireNonNull(functions.get(name)));
    }
  }

  @Nullable Builtin find(String name) {
    return functions.get(name);
  }

  Set<String> names() {
    return functions.keySet();
  }
}

package io.brine.modules.process;

import io.brine.sls.BrineException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The variables that commands inherit. A JVM cannot change its own, so changes are kept here. */
public final class Environment {
  private static final Map<String, Optional<String>> CHANGES = new ConcurrentHashMap<>();

  private Environment() {}

  public static Map<String, String> variables() {
    Map<String, String> variables = new TreeMap<>(System.getenv());
    applyTo(variables);
    return variables;
  }

  public static Optional<String> get(String name) {
    return CHANGES.getOrDefault(name, Optional.ofNullable(System.getenv(name)));
  }

  /** Sets a variable for every later command; null removes it. */
  public static void set(String name, @Nullable String value) {
    check(name, value == null ? "" : value);
    CHANGES.put(name, Optional.ofNullable(value));
  }

  static void check(String name, String value) {
    if (name.isEmpty() || name.contains("=") || name.contains("\0") || value.contains("\0")) {
      throw new BrineException("Invalid environment variable '" + name + "'");
    }
  }

  static void applyTo(Map<String, String> variables) {
    CHANGES.forEach((name, value) -> variables.compute(name, (key, old) -> value.orElse(null)));
  }
}

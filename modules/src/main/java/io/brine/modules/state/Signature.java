package io.brine.modules.state;

import io.brine.modules.api.SaltFunction;
import io.brine.sls.Suggestions;
import io.brine.sls.graph.Chunk;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Which of a chunk's arguments one state function takes. */
final class Signature {
  private static final List<String> MISSPELLABLE =
      Chunk.GLOBAL_ARGUMENTS.stream()
          .filter(
              name ->
                  name.matches(
                      "(require|watch|on|prereq|listen|unless|creates|failhard|parallel).*"))
          .sorted()
          .toList();

  private final String function;
  private final Set<String> declared = new HashSet<>();
  private final List<String> required = new ArrayList<>();
  private final Map<String, Optional<String>> meantByArgument = new ConcurrentHashMap<>();
  private final boolean takesAnyKeyword;

  Signature(SaltFunction function) {
    this.function = function.name();
    for (SaltFunction.Argument argument : function.arguments()) {
      if (argument.form() == SaltFunction.Form.SINGLE) {
        declared.add(argument.name());
        if (argument.fallback() == null) {
          required.add(argument.name());
        }
      }
    }
    takesAnyKeyword =
        function.arguments().stream()
            .anyMatch(argument -> argument.form() == SaltFunction.Form.KEYWORDS);
  }

  boolean declares(String argument) {
    return declared.contains(argument);
  }

  List<String> missing(Dict low) {
    List<String> errors = new ArrayList<>();
    for (String argument : required) {
      if (!low.has(argument)) {
        errors.add("Missing parameter " + argument + " for state " + function);
      }
    }
    return errors;
  }

  /**
   * Copies of the arguments to pass. One that the function does not take is passed so that it is
   * refused, unless it may be dropped.
   */
  Dict select(Dict low, boolean dropUnknown) {
    Dict arguments = new Dict();
    for (Map.Entry<Value, Value> entry : low.entries().entrySet()) {
      String key = entry.getKey().toString();
      if (declares(key) || (!isGlobal(key) && (takesAnyKeyword || !dropUnknown))) {
        arguments.put(key, entry.getValue().deepCopy());
      }
    }
    return arguments;
  }

  /** Whether the function would refuse one of the arguments. */
  boolean refusesAny(Dict low) {
    return !takesAnyKeyword
        && low.keys().stream().anyMatch(key -> !declares(key) && !isGlobal(key));
  }

  /** A sentence for each argument that looks like a misspelt requisite or guard. */
  List<String> misspellings(Dict arguments) {
    List<String> sentences = new ArrayList<>();
    for (Value written : arguments.entries().keySet()) {
      String key = written.toString();
      if (!declares(key)) {
        meantByArgument
            .computeIfAbsent(key, Signature::meant)
            .ifPresent(
                meant ->
                    sentences.add(
                        "'"
                            + key
                            + "' is not a requisite or a global argument. Did you mean '"
                            + meant
                            + "'?"));
      }
    }
    return sentences;
  }

  private static Optional<String> meant(String key) {
    return Suggestions.closest(key, MISSPELLABLE)
        .filter(meant -> key.startsWith(meant.substring(0, 1)));
  }

  private static boolean isGlobal(String key) {
    return Chunk.GLOBAL_ARGUMENTS.contains(key) || key.startsWith("__");
  }
}

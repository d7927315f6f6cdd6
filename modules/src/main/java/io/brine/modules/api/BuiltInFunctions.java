package io.brine.modules.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** Brine's own functions. An index names each module's classes, so a call loads only those. */
final class BuiltInFunctions implements FunctionSource {
  static final BuiltInFunctions INSTANCE = new BuiltInFunctions();

  private final Map<String, List<String>> classNames = readIndex();
  private final Map<String, ExposedMethods> loaded = new ConcurrentHashMap<>();

  private BuiltInFunctions() {}

  private static Map<String, List<String>> readIndex() {
    Map<String, List<String>> index = new TreeMap<>();
    try (InputStream in = BuiltInFunctions.class.getResourceAsStream("modules.index")) {
      String text = new String(Objects.requireNonNull(in).readAllBytes(), UTF_8);
      for (String line : text.split("\n", -1)) {
        int space = line.indexOf(' ');
        if (space > 0 && !line.startsWith("#")) {
          index
              .computeIfAbsent(line.substring(0, space), module -> new ArrayList<>())
              .add("io.brine.modules." + line.substring(space).strip());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return index;
  }

  @Override
  public Optional<SaltFunction> find(Kind kind, String name) {
    String module = FunctionTable.moduleOf(name);
    return classNames.containsKey(module) ? load(module).find(kind, name) : Optional.empty();
  }

  @Override
  public Set<String> names(Kind kind) {
    Set<String> names = new TreeSet<>();
    for (String module : classNames.keySet()) {
      names.addAll(load(module).names(kind));
    }
    return names;
  }

  private List<Class<?>> classesOf(String module) {
    List<Class<?>> classes = new ArrayList<>();
    for (String className : new LinkedHashSet<>(classNames.getOrDefault(module, List.of()))) {
      try {
        classes.add(Class.forName(className, false, BuiltInFunctions.class.getClassLoader()));
      } catch (ClassNotFoundException e) {
        throw new IllegalStateException("modules.index names a missing class", e);
      }
    }
    return classes;
  }

  private ExposedMethods load(String module) {
    return loaded.computeIfAbsent(
        module,
        name -> {
          ExposedMethods methods = new ExposedMethods();
          for (Class<?> type : classesOf(name)) {
            methods.add(type, null);
          }
          return methods;
        });
  }
}

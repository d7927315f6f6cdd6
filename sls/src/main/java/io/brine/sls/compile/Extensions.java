package io.brine.sls.compile;

import io.brine.sls.Suggestions;
import io.brine.sls.graph.Reference;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Applies {@code extend} and {@code use}, the two ways in which one declaration changes another.
 * The written declarations stay as they are.
 */
final class Extensions {
  /** An extension adds to these arguments and replaces all others. */
  private static final Set<String> APPENDED =
      Set.of(
          "require",
          "require_any",
          "watch",
          "watch_any",
          "onchanges",
          "onchanges_any",
          "onfail",
          "onfail_any",
          "onfail_all",
          "prereq",
          "listen");

  private static final Set<String> NOT_INHERITED =
      Set.of(
          "name",
          "names",
          "require",
          "require_in",
          "watch",
          "watch_in",
          "onchanges",
          "onchanges_in",
          "onfail",
          "onfail_in",
          "onfail_stop",
          "prereq",
          "prereq_in",
          "use",
          "use_in");

  /** The list of one module under one ID. */
  private record State(String id, String module, Seq items) {}

  private record Inheritance(State heir, State donor) {}

  private final Map<String, Declaration> declarations;
  private final Map<String, Dict> copies = new HashMap<>();
  private @Nullable Map<String, List<State>> byNameOrSls;

  Extensions(Map<String, Declaration> written) {
    declarations = new LinkedHashMap<>(written);
  }

  Map<String, Declaration> declarations() {
    return declarations;
  }

  void extend(Declaration extension, Consumer<String> errors) {
    List<String> modules =
        extension.body().keys().stream().filter(key -> !key.startsWith("__")).toList();
    if (modules.isEmpty()) {
      return;
    }
    Declaration target = declarations.get(extension.id());
    if (target == null) {
      List<State> named = lookUp(modules.get(0), extension.id());
      target = named.size() == 1 ? declarations.get(named.get(0).id()) : null;
    }
    if (target == null) {
      errors.accept(extension.source().fault(cannotExtend(extension), "extend", extension.id()));
      return;
    }
    for (String module : modules) {
      if (extension.body().get(module) instanceof Seq changes) {
        merge(target, module, changes.items());
      } else {
        errors.accept(
            extension
                .source()
                .fault(
                    "The extension of '%s' in SLS '%s' is not formed as a list"
                        .formatted(extension.id(), extension.sls()),
                    "extend",
                    extension.id(),
                    module));
      }
    }
  }

  private String cannotExtend(Declaration extension) {
    return "Cannot extend ID '%s' in '%s:%s'. It is not part of the high state. Is an include missing?%s"
        .formatted(
            extension.id(),
            extension.body().text("__env__", "base"),
            extension.sls(),
            Suggestions.didYouMean(extension.id(), declarations.keySet()));
  }

  /**
   * All inheritances are worked out before any is applied, so {@code use} does not pass through a
   * chain.
   */
  void applyUses(Set<String> disabled) {
    byNameOrSls = null;
    List<Inheritance> inheritances = new ArrayList<>();
    for (Declaration declaration : declarations.values()) {
      declaration
          .modules()
          .forEach(
              (module, items) ->
                  findUses(new State(declaration.id(), module, items), disabled, inheritances));
    }
    List<List<Value>> inherited =
        inheritances.stream().map(Extensions::inheritedArguments).toList();
    for (int at = 0; at < inheritances.size(); at++) {
      State heir = inheritances.get(at).heir();
      Declaration target = declarations.get(heir.id());
      if (target != null) {
        merge(target, heir.module(), inherited.get(at));
      }
    }
  }

  private void findUses(State state, Set<String> disabled, List<Inheritance> inheritances) {
    for (Value item : state.items()) {
      String key = Declaration.keyOf(item);
      if ((key.equals("use") || key.equals("use_in"))
          && !disabled.contains(key)
          && item instanceof Dict argument) {
        for (Reference reference : Reference.listOf(argument.get(key))) {
          for (State other : find(reference)) {
            inheritances.add(
                key.equals("use") ? new Inheritance(state, other) : new Inheritance(other, state));
          }
        }
      }
    }
  }

  private static List<Value> inheritedArguments(Inheritance inheritance) {
    Set<String> ignored = new HashSet<>(NOT_INHERITED);
    ignored.add("");
    inheritance.heir().items().forEach(item -> ignored.add(Declaration.keyOf(item)));
    return inheritance.donor().items().items().stream()
        .filter(item -> !ignored.contains(Declaration.keyOf(item)))
        .toList();
  }

  private List<State> find(Reference reference) {
    Declaration declaration = declarations.get(reference.pattern());
    if (declaration != null) {
      for (Map.Entry<String, Seq> module : declaration.modules().entrySet()) {
        if (reference.type().equals("id") || reference.type().equals(module.getKey())) {
          return List.of(new State(declaration.id(), module.getKey(), module.getValue()));
        }
      }
    }
    return lookUp(reference.type(), reference.pattern());
  }

  private List<State> lookUp(String type, String name) {
    if (byNameOrSls == null) {
      Map<String, List<State>> index = new HashMap<>();
      for (Declaration declaration : declarations.values()) {
        declaration
            .modules()
            .forEach(
                (module, items) -> {
                  State state = new State(declaration.id(), module, items);
                  keysOf(state, declaration.sls())
                      .forEach(
                          key ->
                              index.computeIfAbsent(key, absent -> new ArrayList<>()).add(state));
                });
      }
      byNameOrSls = index;
    }
    return byNameOrSls.getOrDefault(type + ":" + name, List.of());
  }

  private static List<String> keysOf(State state, String sls) {
    for (Value item : state.items()) {
      if (item instanceof Dict argument && argument.get("name") instanceof Str name) {
        return List.of("sls:" + sls, "id:" + name, state.module() + ":" + name);
      }
    }
    return List.of("sls:" + sls);
  }

  private void merge(Declaration target, String module, List<Value> changes) {
    Dict body = copies.computeIfAbsent(target.id(), id -> target.body().deepCopy());
    declarations.put(target.id(), new Declaration(target.id(), body, target.source()));
    Seq items = body.get(module) instanceof Seq existing ? existing : new Seq();
    body.put(module, items);
    changes.forEach(change -> merge(items.items(), change.deepCopy()));
  }

  private static void merge(List<Value> items, Value change) {
    String key = Declaration.keyOf(change);
    if (key.equals("name")) {
      items.removeIf(item -> Declaration.keyOf(item).equals("names"));
    }
    for (int at = items.size() - 1; at >= 0; at--) {
      Value item = items.get(at);
      if (change instanceof Str && item instanceof Str) {
        items.set(at, change);
        return;
      }
      if (item instanceof Dict old
          && change instanceof Dict added
          && !key.isEmpty()
          && old.has(key)) {
        if (APPENDED.contains(key)
            && old.get(key) instanceof Seq references
            && added.get(key) instanceof Seq more) {
          references.items().addAll(more.items());
        } else {
          old.putAll(added);
        }
        return;
      }
    }
    items.add(change);
  }
}

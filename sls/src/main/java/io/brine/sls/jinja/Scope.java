package io.brine.sls.jinja;

import io.brine.sls.Suggestions;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Value;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The variables that a part of a template sees: its own, then those around it. */
final class Scope {
  private final @Nullable Scope parent;
  private final Render render;
  private final Map<String, Value> variables = new LinkedHashMap<>();
  private @Nullable Inheritance inheritance;
  private boolean autoescape;

  Scope(Render render) {
    this(render, null);
  }

  private Scope(Render render, @Nullable Scope parent) {
    this.render = render;
    this.parent = parent;
  }

  Scope child() {
    Scope child = new Scope(render, this);
    child.inheritance = inheritance;
    child.autoescape = autoescape;
    return child;
  }

  /** The outermost scope of another template. */
  Scope forTemplate() {
    Scope top = new Scope(render, this);
    top.inheritance = new Inheritance(top);
    return top;
  }

  /** The variables as they are now: a later {@code set} here does not reach the copy. */
  Scope snapshot() {
    Scope copy = new Scope(render, parent == null ? null : parent.snapshot());
    copy.variables.putAll(variables);
    return copy;
  }

  Scope withAutoescape(boolean enabled) {
    Scope child = child();
    child.autoescape = enabled;
    return child;
  }

  Render render() {
    return render;
  }

  Inheritance inheritance() {
    return Objects.requireNonNull(inheritance);
  }

  boolean autoescapes() {
    return autoescape;
  }

  void set(String name, Value value) {
    variables.put(name, value);
  }

  /** Only what was set in this very scope. */
  Map<String, Value> own() {
    return variables;
  }

  Value lookUp(String name) {
    for (Scope scope = this; scope != null; scope = scope.parent) {
      Value value = scope.variables.get(name);
      if (value != null) {
        return value;
      }
    }
    Value global = Library.global(name);
    return global != null
        ? global
        : render.undefined(
            () -> "'" + name + "' is undefined." + Suggestions.didYouMean(name, visible().keys()));
  }

  Dict visible() {
    Dict all = parent == null ? new Dict() : parent.visible();
    variables.forEach(all::put);
    return all;
  }
}

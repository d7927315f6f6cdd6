package io.brine.sls.jinja;

import io.brine.sls.BrineException;
import io.brine.sls.value.Arguments;
import io.brine.sls.value.Int;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@code loop} variable. Items are tested only when they are needed, because the condition of a
 * loop often depends on what its body has done.
 */
final class Loop implements HasAttributes, Invocable {
  private final ForLoop statement;
  private final List<Value> source;
  private final int depth;
  private final Scope scope;
  private final List<Value> accepted = new ArrayList<>();
  private int tested;
  private int index = -1;
  private @Nullable Value lastChanged;

  Loop(ForLoop statement, List<Value> source, int depth, Scope scope) {
    this.statement = statement;
    this.source = source;
    this.depth = depth;
    this.scope = scope;
  }

  boolean advance() {
    return has(++index);
  }

  Value current() {
    return accepted.get(index);
  }

  private boolean has(int position) {
    while (accepted.size() <= position && tested < source.size()) {
      scope.render().limits().step();
      Value item = source.get(tested++);
      if (statement.accepts(item, scope)) {
        accepted.add(item);
      }
    }
    return position < accepted.size();
  }

  int length() {
    has(Integer.MAX_VALUE);
    return accepted.size();
  }

  @Override
  public @Nullable Value attribute(String name) {
    return switch (name) {
      case "index" -> new Int(index + 1L);
      case "index0" -> new Int(index);
      case "revindex" -> new Int((long) length() - index);
      case "revindex0" -> new Int(length() - index - 1L);
      case "first" -> Value.of(index == 0);
      case "last" -> Value.of(!has(index + 1));
      case "length" -> new Int(length());
      case "depth" -> new Int(depth + 1L);
      case "depth0" -> new Int(depth);
      case "previtem" -> index > 0 ? accepted.get(index - 1) : null;
      case "nextitem" -> has(index + 1) ? accepted.get(index + 1) : null;
      case "cycle" -> Builtin.of("cycle(*)", call -> cycle(call.rest()));
      case "changed" -> Builtin.of("changed(*)", call -> changed(Seq.copyOf(call.rest())));
      default -> null;
    };
  }

  private Value cycle(List<Value> values) {
    if (values.isEmpty()) {
      throw new BrineException("no items for cycling given");
    }
    return values.get(index % values.size());
  }

  private Value changed(Value values) {
    boolean changed = lastChanged == null || !Operators.equal(lastChanged, values);
    lastChanged = values;
    return Value.of(changed);
  }

  @Override
  public Value call(Arguments arguments, Scope caller) {
    if (!statement.recursive() || arguments.positional().size() != 1) {
      throw new BrineException(
          "loop() takes one argument, and needs a loop that is marked 'recursive'");
    }
    Output out = new Output(false);
    scope
        .render()
        .limits()
        .nested(() -> statement.iterate(arguments.positional().get(0), depth + 1, scope, out));
    Value text = scope.render().guard().captured(out.text());
    return scope.autoescapes() ? scope.render().markSafe(text) : text;
  }

  @Override
  public String typeName() {
    return "LoopContext";
  }

  @Override
  public String toString() {
    return "<LoopContext " + (index + 1) + "/" + length() + ">";
  }
}

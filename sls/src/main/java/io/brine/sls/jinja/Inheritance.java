package io.brine.sls.jinja;

import io.brine.sls.BrineException;
import io.brine.sls.Place;
import io.brine.sls.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One run of a template and of those that it extends. It is the template's {@code self}. */
final class Inheritance implements HasAttributes {
  record Block(Place place, String name, boolean scoped, boolean required, Body body)
      implements Statement {
    @Override
    public Flow run(Scope scope, Output out) {
      Inheritance inheritance = scope.inheritance();
      if (!out.isMuted()) {
        inheritance.runBlock(name, 0, scoped ? scope : inheritance.top, out);
      }
      return Flow.NEXT;
    }
  }

  record Extends(Place place, Expr name) implements Statement {
    @Override
    public Flow run(Scope scope, Output out) {
      Inheritance inheritance = scope.inheritance();
      if (inheritance.parent != null) {
        throw new BrineException("a template can extend only one other");
      }
      inheritance.parent = scope.render().files().require(name.evaluate(scope), place).template();
      out.mute(true);
      return Flow.NEXT;
    }
  }

  private final Scope top;

  /** For each name, the block of the most derived template first. */
  private final Map<String, List<Block>> blocks = new HashMap<>();

  private @Nullable ParsedTemplate parent;

  Inheritance(Scope top) {
    this.top = top;
  }

  void run(ParsedTemplate template, Output out) {
    for (Block block : template.blocks()) {
      blocks.computeIfAbsent(block.name(), unused -> new ArrayList<>()).add(block);
    }
    boolean wasMuted = out.isMuted();
    top.render()
        .limits()
        .nested(
            () -> {
              template.body().run(top, out);
              out.mute(wasMuted);
              ParsedTemplate next = parent;
              parent = null;
              if (next != null) {
                run(next, out);
              }
              return Statement.Flow.NEXT;
            });
  }

  private void runBlock(String name, int level, Scope around, Output out) {
    List<Block> versions = blocks.getOrDefault(name, List.of());
    if (level >= versions.size() || (level == 0 && versions.get(0).required())) {
      throw new BrineException("no template gives the block '" + name + "' that is needed here");
    }
    Scope scope = around.child();
    scope.set("super", renderer(name, level + 1, around));
    top.render().limits().nested(() -> versions.get(level).body().run(scope, out));
  }

  private Value renderer(String name, int level, Scope around) {
    return Builtin.of(
        name + "()",
        call -> {
          Output out = new Output(false);
          runBlock(name, level, around, out);
          return top.render().guard().captured(out.text());
        });
  }

  @Override
  public @Nullable Value attribute(String name) {
    return blocks.containsKey(name) ? renderer(name, 0, top) : null;
  }

  @Override
  public String typeName() {
    return "TemplateReference";
  }

  @Override
  public String toString() {
    return "<TemplateReference>";
  }
}

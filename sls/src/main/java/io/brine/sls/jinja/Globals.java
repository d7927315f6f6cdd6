package io.brine.sls.jinja;

import io.brine.sls.BrineException;
import io.brine.sls.python.Text;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Int;
import io.brine.sls.value.None;
import io.brine.sls.value.Opaque;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.math.BigInteger;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that every template can name. */
final class Globals {
  static final Builtins TABLE = new Builtins();

  private static final List<String> FILLER =
      Text.words(
          "lorem ipsum dolor sit amet consectetur adipiscing elit sed do eiusmod tempor ut labore et magna aliqua",
          -1);

  /** An object whose fields can be set from an inner scope. */
  record Namespace(Dict fields) implements HasAttributes {
    @Override
    public @Nullable Value attribute(String name) {
      return fields.get(name);
    }

    @Override
    public Collection<String> attributeNames() {
      return fields.keys();
    }

    @Override
    public String typeName() {
      return "Namespace";
    }

    @Override
    public String toString() {
      return "<Namespace " + Coerce.text(fields) + ">";
    }
  }

  static {
    TABLE.add("range(start, stop, step)", Globals::range);
    TABLE.add("dict(*, **)", call -> DictMethods.update(new Dict(), call));
    TABLE.add("odict(*, **)", call -> DictMethods.update(new Dict().markOrdered(), call));
    TABLE.add("namespace(*, **)", call -> new Namespace(DictMethods.update(new Dict(), call)));
    TABLE.add("cycler(*)", call -> new Cycler(call.rest()));
    TABLE.add("joiner(sep)", call -> joiner(call.get("sep", new Str(", "))));
    TABLE.text("lipsum(n, html, min, max)", Globals::filler);
    TABLE.add("show_full_context()", call -> plainVariables(call.scope()));
    TABLE.add("ifelse(*, **)", call -> call.render().host().call("match.ifelse", call.arguments()));
    TABLE.add(
        "raise(msg)",
        call -> {
          throw new BrineException(call.text());
        });
  }

  private Globals() {}

  private static Value range(Call call) {
    Value start = call.has("stop") ? call.get("start") : new Int(0);
    BigInteger first = Coerce.integer(start);
    BigInteger span =
        Coerce.integer(call.has("stop") ? call.get("stop") : call.get("start")).subtract(first);
    BigInteger step = Coerce.integer(call.get("step", new Int(1)));
    if (step.signum() == 0) {
      throw new BrineException("range() arg 3 must not be zero");
    }
    int count =
        Limits.items(
            Coerce.index(
                Value.of(span.add(step).subtract(BigInteger.valueOf(step.signum())).divide(step))));
    return Seq.copyOf(Stream.iterate(first, step::add).limit(count).map(Value::of).toList());
  }

  private static Value joiner(Value separator) {
    Iterator<Value> values = Stream.<Value>iterate(new Str(""), previous -> separator).iterator();
    return Builtin.of("joiner()", call -> values.next());
  }

  private static String filler(Call call) {
    int fewest = Math.max(1, call.integer("min", 20));
    int most = Math.max(fewest + 1, call.integer("max", 100));
    Limits.items((long) call.integer("n", 5) * most);
    boolean html = call.flag("html", true);
    Random random = ThreadLocalRandom.current();
    StringJoiner paragraphs = new StringJoiner(html ? "\n" : "\n\n");
    for (int i = 0; i < call.integer("n", 5); i++) {
      String words =
          random
              .ints(random.nextInt(fewest, most), 0, FILLER.size())
              .mapToObj(FILLER::get)
              .collect(Collectors.joining(" "));
      String sentence = Text.capitalize(words) + ".";
      paragraphs.add(html ? "<p>" + sentence + "</p>" : sentence);
    }
    return paragraphs.toString();
  }

  private static Dict plainVariables(Scope scope) {
    Dict variables = scope.visible();
    variables
        .entries()
        .replaceAll((name, value) -> value instanceof Opaque ? new Str(value.repr()) : value);
    return variables;
  }

  private static final class Cycler implements HasAttributes {
    private final List<Value> items;
    private int position;

    Cycler(List<Value> items) {
      if (items.isEmpty()) {
        throw new BrineException("at least one item has to be provided");
      }
      this.items = items;
    }

    @Override
    public @Nullable Value attribute(String name) {
      return switch (name) {
        case "current" -> items.get(position);
        case "next" -> Builtin.of("next()", call -> next());
        case "reset" ->
            Builtin.of(
                "reset()",
                call -> {
                  position = 0;
                  return None.NONE;
                });
        default -> null;
      };
    }

    private Value next() {
      Value item = items.get(position);
      position = (position + 1) % items.size();
      return item;
    }

    @Override
    public String typeName() {
      return "Cycler";
    }

    @Override
    public String toString() {
      return "<Cycler>";
    }
  }
}

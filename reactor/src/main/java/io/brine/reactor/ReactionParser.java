package io.brine.reactor;

import io.brine.reactor.Reaction.Kind;
import io.brine.sls.BrineException;
import io.brine.sls.config.CommandLine;
import io.brine.sls.value.Arguments;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Int;
import io.brine.sls.value.None;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the blocks of a rendered rule file, in Salt's old and new argument styles. */
final class ReactionParser {
  private static final long UNORDERED = 10_000;

  /** A reaction and its {@code order}. */
  record Ordered(Reaction reaction, long order) {}

  private final String file;
  private final String id;

  ReactionParser(String file, String id) {
    this.file = file;
    this.id = id;
  }

  List<Ordered> parse(Value block) {
    if (block instanceof Str name) {
      return List.of(declaration(name.value(), None.NONE));
    }
    if (!(block instanceof Dict declarations)) {
      throw new BrineException("it must be a mapping such as 'local.cmd.run: [...]'");
    }
    List<Ordered> reactions = new ArrayList<>();
    for (Map.Entry<Value, Value> entry : declarations.entries().entrySet()) {
      reactions.add(declaration(entry.getKey().toString(), entry.getValue()));
    }
    return reactions;
  }

  private Ordered declaration(String name, Value body) {
    int dot = name.indexOf('.');
    Kind kind = kind(dot < 0 ? name : name.substring(0, dot));
    String function = dot < 0 ? "" : name.substring(dot + 1);
    Dict settings = new Dict();
    if (!(body instanceof Seq) && !body.isNone()) {
      throw new BrineException("the arguments of '" + name + "' must be a list");
    }
    for (Value item : items(body)) {
      if (item instanceof Dict setting) {
        settings.putAll(setting);
      } else if (function.isEmpty()) {
        function = item.toString();
      } else {
        throw new BrineException("the argument " + item.repr() + " needs a name, such as 'arg:'");
      }
    }
    if (!function.contains(".")) {
      throw new BrineException("'" + name + "' names no function, as 'local.cmd.run' does");
    }
    long order = order(take(settings, "order"));
    return new Ordered(
        kind == Kind.LOCAL ? local(function, settings) : onMaster(kind, function, settings), order);
  }

  private Reaction local(String function, Dict settings) {
    Value target = take(settings, "tgt");
    if (target.isNone() || target instanceof Dict) {
      throw new BrineException("a local reaction needs a 'tgt'");
    }
    String type = settings.text("tgt_type", settings.text("expr_form", "glob"));
    settings.remove("tgt_type");
    settings.remove("expr_form");
    Arguments arguments = arguments(Kind.LOCAL, settings);
    return new Reaction(file, id, Kind.LOCAL, function, target, type, arguments, settings);
  }

  /** In the old style, whatever else a runner or wheel reaction sets is a keyword argument. */
  private Reaction onMaster(Kind kind, String function, Dict settings) {
    boolean oldStyle = kind != Kind.CALLER && !settings.has("args");
    Arguments arguments = arguments(kind, settings);
    if (oldStyle) {
      arguments =
          new Arguments(arguments.positional(), settings.copy().putAll(arguments.keywords()));
    }
    return new Reaction(
        file, id, kind, function, None.NONE, "", arguments, oldStyle ? new Dict() : settings);
  }

  private static Arguments arguments(Kind kind, Dict settings) {
    boolean newStyle = settings.has("args");
    Value args = take(settings, "args");
    Value arg = take(settings, "arg");
    Value kwarg = take(settings, "kwarg");
    if (!newStyle) {
      return positional(kind, arg, keywords("kwarg", kwarg));
    }
    if (kind == Kind.CALLER
        && args instanceof Seq list
        && !list.items().stream().allMatch(Dict.class::isInstance)) {
      return positional(kind, list, new Dict());
    }
    return Arguments.ofKeywords(keywords("args", args));
  }

  /** A minion takes a text such as {@code test=True} for a keyword, but reads no other as YAML. */
  private static Arguments positional(Kind kind, Value arg, Dict keywords) {
    List<Value> positional = new ArrayList<>();
    for (Value item : items(arg)) {
      boolean mayBeKeyword =
          item instanceof Dict || (kind == Kind.LOCAL && item.toString().contains("="));
      Dict named = mayBeKeyword ? CommandLine.parse(Seq.of(item), Set.of()).keywords() : new Dict();
      if (named.isEmpty()) {
        positional.add(item);
      }
      keywords.putAll(named);
    }
    return new Arguments(positional, keywords);
  }

  private static Dict keywords(String setting, Value given) {
    Dict keywords = new Dict();
    for (Value item : items(given)) {
      if (!(item instanceof Dict pairs)) {
        throw new BrineException(
            "each item of '" + setting + "' must be 'name: value', not " + item.repr());
      }
      keywords.putAll(pairs);
    }
    return keywords;
  }

  private static Kind kind(String name) {
    return switch (name) {
      case "local", "cmd" -> Kind.LOCAL;
      case "runner" -> Kind.RUNNER;
      case "wheel" -> Kind.WHEEL;
      case "caller" -> Kind.CALLER;
      default ->
          throw new BrineException(
              "'" + name + "' is not a kind of reaction: use local, runner, wheel or caller");
    };
  }

  private static long order(Value order) {
    if (order instanceof Int number) {
      return number.value() < 0 ? Long.MAX_VALUE + number.value() : number.value();
    }
    return switch (order.toString()) {
      case "None" -> UNORDERED;
      case "first" -> 0;
      case "last" -> Long.MAX_VALUE;
      default -> throw new BrineException("'order' must be a number, first or last");
    };
  }

  private static List<Value> items(Value value) {
    if (value instanceof Seq list) {
      return list.items();
    }
    return value.isNone() ? List.of() : List.of(value);
  }

  private static Value take(Dict settings, String key) {
    Value value = settings.remove(key);
    return value == null ? None.NONE : value;
  }
}

package io.brine.modules.data;

import io.brine.modules.api.Default;
import io.brine.modules.api.Named;
import io.brine.sls.BrineException;
import io.brine.sls.python.Glob;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Merge;
import io.brine.sls.value.None;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;
import io.brine.sls.yaml.KeyPath;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The look-ups that grains and pillar have in common. */
public final class Lookups {
  private Lookups() {}

  /** The value at each path, under that path. */
  public static Dict pick(Dict data, List<Value> paths, Value fallback, String delimiter) {
    Dict picked = new Dict();
    for (Value path : paths) {
      picked.put(path, KeyPath.find(data, path, delimiter).orElse(fallback));
    }
    return picked;
  }

  /** The last arguments of {@code filter_by}, and what it does with them. */
  public record Choice(
      @Nullable Value merge,
      @Named("default") @Default("\"default\"") Value fallback,
      @Nullable Value base) {
    /** The entry for the value, or for the first of its items that has one. */
    public Value from(Dict table, Optional<Value> value) {
      Value entry = value.map(known -> match(table, known)).orElse(None.NONE);
      if (entry.isNone()) {
        entry = table.entries().getOrDefault(fallback, None.NONE);
      }
      Value common = base == null ? None.NONE : table.entries().getOrDefault(base, None.NONE);
      if (entry.isNone()) {
        entry = common;
      } else if (common instanceof Dict defaults) {
        entry =
            Merge.update(
                defaults.deepCopy(),
                mapping(entry, "default and look-up values must both be dictionaries"),
                false);
      }
      if (merge == null || !merge.truthy()) {
        return entry;
      }
      Dict overrides = mapping(merge, "merge argument must be a dictionary").deepCopy();
      return entry.isNone()
          ? overrides
          : Merge.update(mapping(entry, "can only merge into a dictionary"), overrides, false);
    }

    private static Value match(Dict table, Value value) {
      for (Value item : value instanceof Seq several ? several : Seq.of(value)) {
        Value entry =
            table.entries().entrySet().stream()
                .filter(row -> Glob.matches(row.getKey().toString(), item.toString()))
                .findFirst()
                .map(Map.Entry::getValue)
                .orElse(None.NONE);
        if (!entry.isNone()) {
          return entry;
        }
      }
      return None.NONE;
    }

    private static Dict mapping(Value value, String rule) {
      if (value instanceof Dict mapping) {
        return mapping;
      }
      throw new BrineException("filter_by " + rule + ".");
    }
  }
}

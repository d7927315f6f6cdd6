package io.brine.sls.value;

import io.brine.sls.BrineException;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Salt's ways to merge two mappings. */
public enum Merge {
  /** Mappings are merged at every depth. */
  RECURSE,
  /** A top-level key of the second mapping replaces that of the first. */
  OVERWRITE,
  /** A key of the first mapping that the second also has gets a list of both values. */
  LIST,
  /** As {@link #RECURSE}, but lists are never merged. */
  NONE,
  /** The top level is merged, and below it only what both sides mark with {@code !aggregate}. */
  AGGREGATE;

  /** As {@link #named(String)}, where {@code smart} aggregates if the renderer is yamlex. */
  public static Merge named(String strategy, String renderer) {
    boolean yamlex = renderer.strip().endsWith("yamlex") || renderer.startsWith("yamlex_");
    return yamlex && strategy.equals("smart") ? AGGREGATE : named(strategy);
  }

  /** The strategy with Salt's name for it. */
  public static Merge named(String strategy) {
    return switch (strategy) {
      case "smart", "recurse" -> RECURSE;
      case "overwrite" -> OVERWRITE;
      case "list" -> LIST;
      case "none" -> NONE;
      case "aggregate" -> AGGREGATE;
      default ->
          throw new BrineException(
              "The merge strategy '"
                  + strategy
                  + "' is not supported. Use smart, recurse, overwrite, aggregate, list or none.");
    };
  }

  /** A new mapping. Neither argument changes, but the result may share values with the second. */
  public Dict merge(Dict first, Dict second, boolean mergeLists) {
    Dict merged = first.deepCopy();
    return switch (this) {
      case RECURSE -> update(merged, second, mergeLists);
      case NONE -> update(merged, second, false);
      case OVERWRITE -> merged.putAll(second);
      case LIST -> pairUp(merged, second);
      case AGGREGATE -> aggregateInto(merged, merged, second);
    };
  }

  /** Merges into the target in place, at every depth, and returns it. */
  public static Dict update(Dict target, Dict changes, boolean mergeLists) {
    for (Map.Entry<Value, Value> change : changes.entries().entrySet()) {
      Value old = target.get(change.getKey());
      Value value = change.getValue();
      if (old instanceof Dict inner && value instanceof Dict innerChanges) {
        update(inner, innerChanges, mergeLists);
      } else if (mergeLists && old instanceof Seq list && value instanceof Seq more) {
        target.put(change.getKey(), extend(list, more));
      } else {
        target.put(change.getKey(), value);
      }
    }
    return target;
  }

  /** What a key holds that is given twice: the later value, unless both are marked to add up. */
  public static Value aggregate(Value earlier, Value later) {
    if (earlier instanceof Dict old && later instanceof Dict given) {
      boolean keepsOldKeys = old.isAggregate() && given.isAggregate();
      return aggregateInto((keepsOldKeys ? old : given).copy(), old, given);
    }
    if (earlier instanceof Seq old
        && later instanceof Seq given
        && old.isAggregate()
        && given.isAggregate()) {
      return extend(old, given).markAggregate();
    }
    return later;
  }

  private static Dict aggregateInto(Dict result, Dict earlier, Dict later) {
    for (Map.Entry<Value, Value> entry : later.entries().entrySet()) {
      Value old = earlier.get(entry.getKey());
      result.put(entry.getKey(), old == null ? entry.getValue() : aggregate(old, entry.getValue()));
    }
    return result;
  }

  private static Seq extend(Seq list, Seq more) {
    Set<Value> present = new HashSet<>(list.items());
    Seq merged = Seq.copyOf(list.deepCopy().items());
    for (Value item : more) {
      if (!present.contains(item)) {
        merged.add(item);
      }
    }
    return merged;
  }

  private static Dict pairUp(Dict target, Dict second) {
    for (Map.Entry<Value, Value> entry : target.entries().entrySet()) {
      Value other = second.get(entry.getKey());
      if (other != null) {
        entry.setValue(Seq.of(entry.getValue(), other));
      }
    }
    return target;
  }
}

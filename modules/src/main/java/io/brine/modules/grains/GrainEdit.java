package io.brine.modules.grains;

import io.brine.modules.api.JobContext;
import io.brine.sls.BrineException;
import io.brine.sls.value.Dict;
import io.brine.sls.value.None;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import io.brine.sls.yaml.KeyPath;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Changes one grain, which may be nested. A change gives the new top-level grain. Other jobs' edits
 * wait until this one is closed.
 */
final class GrainEdit implements AutoCloseable {
  private final JobContext job;
  private final String key;
  private final List<String> path;
  private final StaticGrains file;

  GrainEdit(JobContext job, String key, String delimiter) throws IOException {
    this.job = job;
    this.key = key;
    this.path = List.of(key.split(Pattern.quote(delimiter), -1));
    this.file = StaticGrains.open(job, true);
    file.catchUp(path.get(0));
  }

  @Override
  public void close() {
    file.close();
  }

  Optional<Value> current() {
    return find(path.size());
  }

  private Optional<Value> find(int length) {
    return KeyPath.find(job.grains(), Value.ofStrings(path.subList(0, length)), ":");
  }

  /** The items of the grain; one that is missing or None has none. */
  List<Value> items(boolean convert) {
    Value grain = current().orElse(None.NONE);
    if (grain instanceof Seq list) {
      return new ArrayList<>(list.items());
    }
    if (!grain.isNone() && !convert) {
      throw new BrineException("Grain " + key + " is not a valid list");
    }
    return new ArrayList<>(grain.isNone() ? List.of() : List.of(grain));
  }

  /** Why the value may not replace the grain without {@code force}. */
  Optional<String> objection(Value value) {
    String advice = " Use 'force=True' to overwrite.";
    Value old = current().orElse(None.NONE);
    if (isCollection(old)) {
      return Optional.of("The key '" + key + "' exists but is a dict or a list." + advice);
    }
    if (!old.isNone() && isCollection(value)) {
      return Optional.of(
          "The key '" + key + "' exists and the given value is a dict or a list." + advice);
    }
    for (int length = 1; length < path.size(); length++) {
      Value parent = find(length).orElse(None.NONE);
      if (!parent.isNone()
          && !isCollection(parent)
          && !parent.toString().equals(path.get(length))) {
        return Optional.of(
            "The key '"
                + String.join(":", path.subList(0, length))
                + "' value is '"
                + parent
                + "', which is different from the provided key '"
                + path.get(length)
                + "'."
                + advice);
      }
    }
    return Optional.empty();
  }

  private static boolean isCollection(Value value) {
    return value instanceof Dict || value instanceof Seq;
  }

  Dict store(Value value, boolean destructive) throws IOException {
    Value replacement = value;
    for (int length = path.size() - 1; length > 0; length--) {
      Value parent = find(length).orElse(None.NONE).deepCopy();
      replacement =
          withEntry(parent, path.get(length), replacement, destructive && replacement.isNone());
    }
    Dict changes = new Dict().put(path.get(0), replacement);
    file.write(changes, destructive);
    return changes;
  }

  private static Value withEntry(Value parent, String name, Value value, boolean remove) {
    if (!(parent instanceof Seq list)) {
      Dict mapping = parent instanceof Dict known ? known : new Dict();
      mapping.put(name, value);
      if (remove) {
        mapping.remove(name);
      }
      return mapping;
    }
    for (int i = 0; i < list.size(); i++) {
      Value item = list.get(i);
      if (item.equals(new Str(name)) || (item instanceof Dict entry && entry.has(name))) {
        list.items().set(i, withEntry(item, name, value, remove));
        return list;
      }
    }
    return remove ? list : list.add(new Dict().put(name, value));
  }
}

package io.brine.sls.yaml;

import io.brine.sls.BrineException;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Int;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Salt's look-up of {@code a:b:c} in nested mappings and lists. */
public final class KeyPath {
  private KeyPath() {}

  public static Optional<Value> find(Value data, String path) {
    return find(data, path, ":");
  }

  public static Optional<Value> find(Value data, String path, String delimiter) {
    if (delimiter.isEmpty()) {
      throw new BrineException("The delimiter must not be empty.");
    }
    List<Value> keys = new ArrayList<>();
    int start = 0;
    for (int end = path.indexOf(delimiter); end >= 0; end = path.indexOf(delimiter, start)) {
      keys.add(new Str(path.substring(start, end)));
      start = end + delimiter.length();
    }
    keys.add(new Str(path.substring(start)));
    return find(data, keys);
  }

  /** The path is delimited text, a list of keys, or one key of another type. */
  public static Optional<Value> find(Value data, Value path, String delimiter) {
    if (path instanceof Str text) {
      return find(data, text.value(), delimiter);
    }
    return find(data, path instanceof Seq keys ? keys.items() : List.of(path));
  }

  private static Optional<Value> find(Value data, List<Value> keys) {
    Value found = data;
    for (Value key : keys) {
      if (found instanceof Dict dict) {
        found = inMapping(dict, key);
      } else {
        found = found instanceof Seq list ? inList(list, key) : null;
      }
    }
    return Optional.ofNullable(found);
  }

  /** A part such as {@code 80} or {@code true} also finds the key that YAML makes of it. */
  private static @Nullable Value inMapping(Dict dict, Value key) {
    Value found = dict.get(key);
    return found == null && key instanceof Str text && text.truthy()
        ? dict.get(Yaml.scalar(text.value()))
        : found;
  }

  private static @Nullable Value inList(Seq list, Value key) {
    Value wanted =
        key.toString().matches("[-+]?\\d{1,9}") ? new Int(Long.parseLong(key.toString())) : key;
    for (Value item : list) {
      if (item instanceof Dict dict && dict.entries().containsKey(wanted)) {
        return dict.get(wanted);
      }
    }
    if (wanted instanceof Int index
        && index.value() < list.size()
        && index.value() >= -list.size()) {
      return list.get(Math.floorMod(index.value(), list.size()));
    }
    return null;
  }
}

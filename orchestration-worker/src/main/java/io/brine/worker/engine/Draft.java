package io.brine.worker.engine;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/** Working copies of the entries that one decision touches. The state behind it stays as it is. */
final class Draft {
  private final EngineState state;
  private final Map<String, @Nullable SpecificRecord> touched = new LinkedHashMap<>();

  Draft(EngineState state) {
    this.state = state;
  }

  <T extends SpecificRecord> @Nullable T find(Table<T> table, String id) {
    String key = table.key(id);
    if (!touched.containsKey(key)) {
      T stored = state.find(table, id);
      if (stored == null) {
        return null;
      }
      touched.put(key, table.workingCopy(stored));
    }
    return table.type().cast(touched.get(key));
  }

  <T extends SpecificRecord> T get(Table<T> table, String id) {
    T entry = find(table, id);
    if (entry == null) {
      throw new IllegalStateException("The engine has no entry " + table.key(id));
    }
    return entry;
  }

  <T extends SpecificRecord> T getOrCreate(Table<T> table, String id, Supplier<T> initial) {
    T entry = find(table, id);
    return entry != null ? entry : put(table, id, initial.get());
  }

  <T extends SpecificRecord> T put(Table<T> table, String id, T entry) {
    touched.put(table.key(id), entry);
    return entry;
  }

  void remove(Table<?> table, String id) {
    touched.put(table.key(id), null);
  }

  /** The entries that now differ from the state. */
  List<Decision.Write> writes() {
    Map<String, SpecificRecord> stored = state.entries();
    List<Decision.Write> writes = new ArrayList<>();
    touched.forEach(
        (key, entry) -> {
          if (!Objects.equals(entry, stored.get(key))) {
            writes.add(new Decision.Write(key, entry));
          }
        });
    return writes;
  }
}

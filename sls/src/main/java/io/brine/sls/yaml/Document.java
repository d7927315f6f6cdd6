package io.brine.sls.yaml;

import io.brine.sls.LineMap;
import io.brine.sls.Place;
import io.brine.sls.value.Value;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Data that was read from a file, and where its keys stand in the source. */
public final class Document {
  private final Value value;
  private final LineMap source;
  private final KeyLines topKeys;
  private final Supplier<KeyLines> readAllKeys;
  private volatile @Nullable KeyLines allKeys;

  Document(Value value, LineMap source, KeyLines topKeys, Supplier<KeyLines> readAllKeys) {
    this.value = value;
    this.source = source;
    this.topKeys = topKeys;
    this.readAllKeys = readAllKeys;
  }

  /** Data of which only the file is known. */
  public static Document of(Value value, String file) {
    KeyLines none = new KeyLines(0, 0);
    return new Document(value, LineMap.of(file, ""), none, () -> none);
  }

  public Value value() {
    return value;
  }

  /** Other data, with the same places. */
  public Document withValue(Value other) {
    return new Document(other, source, topKeys, readAllKeys);
  }

  /**
   * Where a path of keys and list indexes leads, or as far as it exists. A top-level key is cheap;
   * the first longer path reads the text again, so ask for those only to report a fault.
   */
  public Place place(String... path) {
    if (path.length <= 1) {
      return source.place(topKeys.find(path));
    }
    KeyLines keys = allKeys;
    if (keys == null) {
      keys = readAllKeys.get();
      allKeys = keys;
    }
    return source.place(keys.find(path));
  }
}

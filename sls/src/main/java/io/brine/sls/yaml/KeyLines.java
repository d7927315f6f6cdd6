package io.brine.sls.yaml;

import java.util.HashMap;
import java.util.Map;

/** The line of a key or list item, and those of the ones inside it. */
final class KeyLines {
  private final int line;
  private final int depthLeft;
  private final Map<String, KeyLines> children;

  KeyLines(int line, int depthLeft) {
    this.line = line;
    this.depthLeft = depthLeft;
    this.children = depthLeft == 0 ? Map.of() : new HashMap<>();
  }

  /** Notes a key or index, unless it lies deeper than what is recorded. */
  KeyLines add(Object key, int keyLine) {
    if (depthLeft == 0) {
      return this;
    }
    KeyLines child = new KeyLines(keyLine, depthLeft - 1);
    children.put(key.toString(), child);
    return child;
  }

  /** The line of the longest part of the path that exists. */
  int find(String... path) {
    KeyLines found = this;
    for (String key : path) {
      KeyLines child = found.children.get(key);
      if (child == null) {
        break;
      }
      found = child;
    }
    return found.line;
  }
}

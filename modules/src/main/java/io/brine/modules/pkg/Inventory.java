package io.brine.modules.pkg;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Packages on the host.
 *
 * @param byName their versions, oldest first; rpm keeps several of a kernel
 */
record Inventory(Map<String, List<String>> byName) {
  Set<String> names() {
    return byName.keySet();
  }

  List<String> versions(String name) {
    return byName.getOrDefault(name, List.of());
  }

  /** As Salt shows it: empty for none, and with commas between several. */
  String version(String name) {
    return String.join(",", versions(name));
  }

  Inventory plus(Inventory other) {
    Map<String, List<String>> both = new TreeMap<>(byName);
    both.putAll(other.byName);
    return new Inventory(both);
  }
}

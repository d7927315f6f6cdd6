package io.brine.master.trace;

import io.brine.sls.value.Dict;
import io.brine.sls.value.Int;
import io.brine.sls.value.None;
import io.brine.sls.value.Value;
import java.util.Comparator;
import java.util.List;

/** Finds what a return says was changed. */
final class Changes {
  private Changes() {}

  /**
   * The changes of a state run by state ID, in the order of the run; empty for any other return.
   */
  static Dict of(Value returned) {
    Dict changes = new Dict();
    if (returned instanceof Dict states) {
      states.entries().entrySet().stream()
          .filter(
              state ->
                  state.getKey().toString().contains("_|-")
                      && state.getValue() instanceof Dict result
                      && result.flag("changes"))
          .sorted(
              Comparator.comparingLong(
                  state ->
                      ((Dict) state.getValue()).get("__run_num__") instanceof Int number
                          ? number.value()
                          : 0))
          .forEach(
              state ->
                  changes.put(
                      label(state.getKey().toString()),
                      ((Dict) state.getValue()).get("changes", None.NONE)));
    }
    return changes;
  }

  /** {@code file_|-ID_|-NAME_|-managed} as {@code ID (file.managed)}. */
  private static String label(String key) {
    List<String> parts = List.of(key.split("_\\|-", -1));
    return parts.get(1) + " (" + parts.get(0) + "." + parts.get(parts.size() - 1) + ")";
  }
}

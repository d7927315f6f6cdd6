package io.brine.cli.output;

import io.brine.sls.value.Bool;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Int;
import io.brine.sls.value.None;
import io.brine.sls.value.Real;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What one state of a run reported. */
record StateReport(String module, String id, String name, String function, Dict fields) {
  private static final String SEPARATOR = "_|-";

  /** The states in the order in which they ran, or nothing if the data is not a state run. */
  static Optional<List<StateReport>> allOf(Value run) {
    if (!(run instanceof Dict states)) {
      return Optional.empty();
    }
    List<StateReport> reports = new ArrayList<>();
    for (Map.Entry<Value, Value> entry : states.entries().entrySet()) {
      String tag = entry.getKey().toString();
      int first = tag.indexOf(SEPARATOR);
      int second = tag.indexOf(SEPARATOR, first + 1);
      int last = tag.lastIndexOf(SEPARATOR);
      if (second < 0
          || second == last
          || !(entry.getValue() instanceof Dict fields && fields.has("result"))) {
        return Optional.empty();
      }
      int gap = SEPARATOR.length();
      reports.add(
          new StateReport(
              tag.substring(0, first),
              tag.substring(first + gap, second),
              tag.substring(second + gap, last),
              tag.substring(last + gap),
              fields));
    }
    reports.sort(Comparator.comparingDouble(report -> report.number("__run_num__")));
    return Optional.of(reports);
  }

  Value result() {
    return fields.get("result", None.NONE);
  }

  boolean failed() {
    return result() == Bool.FALSE;
  }

  /** Whether it succeeded and had nothing to do. */
  boolean isClean() {
    return result().truthy() && !changed();
  }

  Value changes() {
    return fields.get("changes", None.NONE);
  }

  /** A step that ran states has changed something only if one of those did. */
  boolean changed() {
    Optional<Dict> runs = minionRuns();
    if (runs.isEmpty()) {
      return changes().truthy();
    }
    return runs.get().entries().values().stream().anyMatch(StateReport::anyChanged);
  }

  private static boolean anyChanged(Value run) {
    return allOf(run)
        .map(states -> states.stream().anyMatch(StateReport::changed))
        .orElse(!(run instanceof Seq));
  }

  /** The state runs, by host, that this step of an orchestration holds. */
  Optional<Dict> innerRuns() {
    if (changes() instanceof Dict changes
        && changes.dict("return").text("outputter", "").equals("highstate")) {
      return Optional.of(changes.dict("return").dict("data"));
    }
    return minionRuns();
  }

  private Optional<Dict> minionRuns() {
    if (changes() instanceof Dict changes
        && changes.text("out", "").equals("highstate")
        && changes.get("ret") instanceof Dict runs) {
      return Optional.of(runs);
    }
    return Optional.empty();
  }

  List<String> warnings() {
    Value warnings = fields.get("warnings", None.NONE);
    if (warnings instanceof Seq list) {
      return list.strings();
    }
    return warnings.truthy() ? List.of(warnings.toString()) : List.of();
  }

  double milliseconds() {
    return number("duration");
  }

  private double number(String key) {
    Value value = fields.get(key, None.NONE);
    if (value instanceof Int whole) {
      return (double) whole.value();
    }
    return value instanceof Real real ? real.value() : 0;
  }
}

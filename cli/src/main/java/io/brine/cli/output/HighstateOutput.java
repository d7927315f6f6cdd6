package io.brine.cli.output;

import io.brine.sls.value.Dict;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The format of state runs: for each host its states in order, and a summary. */
final class HighstateOutput {
  /** The width of the labels, and so the margin of their values. */
  private static final int LABELS = 14;

  private static final int WARNING_WIDTH = 80 - LABELS;
  private static final String RULE = "----------";

  private final Page page;
  private final StateStyle style;

  HighstateOutput(Page page, StateStyle style) {
    this.page = page;
    this.style = style;
  }

  /** Writes runs keyed by host, or an orchestration's result, which holds them as {@code data}. */
  void write(Dict result) {
    Dict hosts = result.has("outputter") && result.has("data") ? result.dict("data") : result;
    for (Map.Entry<Value, Value> host : hosts.entries().entrySet()) {
      host(host.getKey().toString(), host.getValue());
    }
  }

  private void host(String host, Value run) {
    Optional<List<StateReport>> states = StateReport.allOf(run);
    if (states.isPresent()) {
      stateRun(host, states.get());
    } else if (run instanceof Seq errors) {
      page.line(Color.LIGHT_RED, host + ":");
      page.indented(4).line(Color.LIGHT_RED, "Data failed to compile:");
      for (Value error : errors) {
        page.line(Color.LIGHT_RED, RULE + "\n    " + error);
      }
    } else {
      page.line(Color.CYAN, host + ":");
      new NestedOutput(page, false).write(run, 4);
    }
  }

  private void stateRun(String host, List<StateReport> states) {
    page.line(hostColor(states), host + ":");
    for (StateReport state : states) {
      if (state.isClean() && !style.verbose()) {
        continue;
      }
      if (style.isTerse(state)) {
        terse(state);
      } else {
        block(state);
      }
    }
    new StateSummary(states).write(host, page, style);
  }

  private void block(StateReport state) {
    field(state, "", RULE);
    field(state, "ID", state.id());
    field(state, "Function", state.module() + "." + state.function());
    if (!title(state).equals(state.id())) {
      field(state, "Name", state.name());
    }
    field(state, "Result", state.result().toString());
    field(state, "Comment", aligned(comment(state)));
    if (isTimed(state)) {
      field(state, "Started", state.fields().text("start_time", ""));
      field(state, "Duration", state.fields().has("duration") ? duration(state) + " ms" : "");
    }
    field(state, "Changes", "  ");
    changes(state);
    if (!state.warnings().isEmpty()) {
      page.line(Color.LIGHT_RED, "    Warnings: " + aligned(wrapped(state.warnings())));
    }
  }

  private void field(StateReport state, String label, String value) {
    String start = label.isEmpty() ? "" : Columns.right(label + ": ", LABELS);
    page.line(color(state), start + value);
  }

  private void changes(StateReport state) {
    Optional<Dict> inner = state.innerRuns();
    if (inner.isPresent()) {
      new HighstateOutput(page.indented(LABELS), style).write(inner.get());
    } else if (state.changes().truthy()) {
      new NestedOutput(page, false).write(state.changes(), LABELS);
    }
  }

  private void terse(StateReport state) {
    if (!state.warnings().isEmpty()) {
      page.line(Color.LIGHT_RED, "Warnings:\n" + String.join("\n", state.warnings()));
    }
    page.line(color(state), style.tabular() ? row(state) : sentence(state));
  }

  private String sentence(StateReport state) {
    String line =
        "  Name: "
            + title(state)
            + " - Function: "
            + state.module()
            + "."
            + state.function()
            + " - Result: "
            + verdict(state);
    if (!isTimed(state)) {
      return line;
    }
    return line
        + " - Started: "
        + state.fields().text("start_time", "")
        + " - Duration: "
        + duration(state)
        + " ms";
  }

  private String row(StateReport state) {
    String line =
        Columns.right(state.module(), 10)
            + "."
            + Columns.left(state.function(), 10)
            + " "
            + Columns.left(verdict(state), 7)
            + "   Name: "
            + title(state);
    if (!isTimed(state)) {
      return line;
    }
    return state.fields().text("start_time", "")
        + " ["
        + Columns.right(duration(state), 7)
        + " ms] "
        + line;
  }

  private String title(StateReport state) {
    return style.byId() ? state.id() : state.name();
  }

  private boolean isTimed(StateReport state) {
    return style.profile() && state.fields().has("start_time");
  }

  private static String duration(StateReport state) {
    return state.fields().text("duration", "");
  }

  private static String comment(StateReport state) {
    return state.fields().text("comment", "").strip();
  }

  private static String aligned(String text) {
    return text.replace("\n", "\n" + " ".repeat(LABELS));
  }

  private static String wrapped(List<String> warnings) {
    StringBuilder text = new StringBuilder();
    int lineStart = 0;
    for (String word : String.join(" ", warnings).strip().split("\\s+", -1)) {
      if (!text.isEmpty()) {
        boolean fits = text.length() - lineStart + 1 + word.length() <= WARNING_WIDTH;
        text.append(fits ? ' ' : '\n');
        lineStart = fits ? lineStart : text.length();
      }
      text.append(word);
    }
    return text.toString();
  }

  private static String verdict(StateReport state) {
    if (state.failed()) {
      return "Failed";
    }
    if (state.result().isNone()) {
      return "Differs";
    }
    return state.changes().truthy() ? "Changed" : "Clean";
  }

  private static Color color(StateReport state) {
    if (state.failed()) {
      return Color.RED;
    }
    if (state.result().isNone()) {
      return Color.LIGHT_YELLOW;
    }
    return state.changed() ? Color.CYAN : Color.GREEN;
  }

  private static Color hostColor(List<StateReport> states) {
    if (states.stream().anyMatch(StateReport::failed)) {
      return Color.RED;
    }
    boolean differs = states.stream().anyMatch(state -> state.result().isNone());
    return differs ? Color.LIGHT_YELLOW : Color.GREEN;
  }
}

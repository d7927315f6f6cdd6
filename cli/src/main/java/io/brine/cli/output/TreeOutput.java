package io.brine.cli.output;

import io.brine.sls.value.Dict;
import io.brine.sls.value.None;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Draws a trace: nodes with a {@code kind}, a {@code name} and {@code children}, and leaves with
 * {@code changes}.
 */
record TreeOutput(Function<Value, String> changes) {
  String text(Dict root) {
    StringBuilder out = new StringBuilder();
    write(root, "", "", out);
    return out.toString();
  }

  private void write(Dict node, String first, String rest, StringBuilder out) {
    out.append(first).append(Page.harmless(label(node)).replace('\n', ' ')).append('\n');
    if (node.has("changes")) {
      changes
          .apply(node.get("changes", None.NONE))
          .lines()
          .forEach(line -> out.append(rest).append("   ").append(line).append('\n'));
    }
    List<Value> children = node.get("children") instanceof Seq list ? list.items() : List.of();
    for (int at = 0; at < children.size(); at++) {
      boolean last = at == children.size() - 1;
      if (children.get(at) instanceof Dict child) {
        write(child, rest + (last ? "└─ " : "├─ "), rest + (last ? "   " : "│  "), out);
      }
    }
  }

  private static String label(Dict node) {
    String seconds = node.has("seconds") ? node.text("seconds", "") + " s" : "";
    String details =
        Stream.of(
                node.text("jid", ""),
                node.text("status", ""),
                node.text("start", ""),
                seconds,
                node.text("reason", ""))
            .filter(detail -> !detail.isEmpty())
            .collect(Collectors.joining(", "));
    return node.text("kind", "")
        + " "
        + node.text("name", "")
        + (details.isEmpty() ? "" : "  (" + details + ")");
  }
}

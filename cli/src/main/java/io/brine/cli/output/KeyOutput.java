package io.brine.cli.output;

import io.brine.sls.value.Dict;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;
import java.util.Map;

/** The format of key listings: under each status the IDs, or the IDs with a detail each. */
final class KeyOutput {
  private record Heading(String title, Color color, Color keyColor) {}

  private static final Map<String, Heading> HEADINGS =
      Map.of(
          "local", new Heading("Local Keys", Color.LIGHT_MAGENTA, Color.MAGENTA),
          "minions", new Heading("Accepted Keys", Color.LIGHT_GREEN, Color.GREEN),
          "minions_denied", new Heading("Denied Keys", Color.LIGHT_MAGENTA, Color.MAGENTA),
          "minions_pre", new Heading("Unaccepted Keys", Color.LIGHT_RED, Color.RED),
          "minions_rejected", new Heading("Rejected Keys", Color.LIGHT_BLUE, Color.BLUE));

  private KeyOutput() {}

  static void write(Dict statuses, Page page) {
    for (Map.Entry<Value, Value> status : NestedOutput.sorted(statuses)) {
      String name = status.getKey().toString();
      Heading heading = HEADINGS.getOrDefault(name, new Heading(name, Color.CYAN, Color.CYAN));
      page.line(heading.color(), heading.title() + ":");
      if (status.getValue() instanceof Seq ids) {
        ids.strings().stream().sorted().forEach(id -> page.line(heading.keyColor(), id));
      } else if (status.getValue() instanceof Dict details) {
        for (Map.Entry<Value, Value> key : NestedOutput.sorted(details)) {
          page.line(heading.keyColor(), key.getKey() + ":  " + key.getValue());
        }
      }
    }
  }
}

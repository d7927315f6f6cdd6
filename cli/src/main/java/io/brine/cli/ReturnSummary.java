package io.brine.cli;

import java.util.ArrayList;
import java.util.List;

/** The counts that {@code --summary} prints. */
final class ReturnSummary {
  private static final String RULE = "-".repeat(43);

  private final List<String> absent = new ArrayList<>();
  private final List<String> failed = new ArrayList<>();
  private int returned;

  void returned(String minion, boolean hasFailed) {
    returned++;
    if (hasFailed) {
      failed.add(minion);
    }
  }

  void absent(String minion) {
    absent.add(minion);
  }

  String text(boolean withNames) {
    List<String> lines = new ArrayList<>(List.of("", "", RULE, "Summary", RULE));
    lines.add("# of minions targeted: " + (returned + absent.size()));
    lines.add("# of minions returned: " + returned);
    lines.add("# of minions that did not return: " + absent.size());
    lines.add("# of minions with errors: " + failed.size());
    if (withNames && !absent.isEmpty()) {
      lines.add("Minions not responding: " + String.join(" ", absent));
    }
    if (withNames && !failed.isEmpty()) {
      lines.add("Minions with failures: " + String.join(" ", failed));
    }
    lines.add(RULE);
    return String.join("\n", lines);
  }
}

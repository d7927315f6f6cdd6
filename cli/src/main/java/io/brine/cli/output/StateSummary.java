package io.brine.cli.output;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** The counts and the time at the foot of a host's state run. */
final class StateSummary {
  private static final String WIDEST_LABEL = "Succeeded: ";

  private final int total;
  private int failed;
  private int differing;
  private int changed;
  private int warned;
  private double serialMillis;
  private double parallelMillis;

  StateSummary(List<StateReport> states) {
    total = states.size();
    for (StateReport state : states) {
      failed += state.failed() ? 1 : 0;
      differing += state.result().isNone() ? 1 : 0;
      changed += state.changed() ? 1 : 0;
      warned += state.warnings().isEmpty() ? 0 : 1;
      if (state.fields().has("__parallel__")) {
        parallelMillis = Math.max(parallelMillis, state.milliseconds());
      } else {
        serialMillis += state.milliseconds();
      }
    }
  }

  void write(String host, Page page, StateStyle style) {
    String rule = "-".repeat(width());
    page.line().line(Color.CYAN, "Summary for " + host + "\n" + rule);
    page.line(Color.GREEN, count("Succeeded", total - failed));
    changeCounts(page);
    Color failures = failed > 0 ? Color.RED : Color.CYAN;
    page.line(failures, count("Failed", failed));
    if (style.percentages() && total > 0) {
      page.line(Color.GREEN, "Success %: " + percent(total - failed));
      page.line(failures, "Failure %: " + percent(failed));
    }
    if (warned > 0) {
      page.line(Color.LIGHT_RED, count("Warnings", warned));
    }
    page.line(
        Color.CYAN,
        rule + "\nTotal states run: " + Columns.right(Integer.toString(total), width() - 7));
    if (style.profile()) {
      page.line(Color.CYAN, "Total run time: " + time());
    }
  }

  private void changeCounts(Page page) {
    if (differing == 0 && changed == 0) {
      return;
    }
    page.add(" (");
    if (differing > 0) {
      page.add(Color.LIGHT_YELLOW, "unchanged=" + differing).add(changed > 0 ? ", " : "");
    }
    if (changed > 0) {
      page.add(Color.GREEN, "changed=" + changed);
    }
    page.add(")");
  }

  private int width() {
    int largest =
        Math.max(Math.max(failed, differing), Math.max(warned, total - failed - differing));
    return WIDEST_LABEL.length() + (total == 0 ? 0 : Integer.toString(largest).length());
  }

  private String count(String label, int number) {
    return label + ": " + Columns.right(Integer.toString(number), width() - label.length() - 2);
  }

  private double percent(int part) {
    return Math.round(part * 10_000.0 / total) / 100.0;
  }

  private String time() {
    double millis = serialMillis + parallelMillis;
    boolean seconds = millis > 999;
    BigDecimal amount =
        new BigDecimal(seconds ? millis / 1000 : millis).setScale(3, RoundingMode.HALF_EVEN);
    return Columns.right(amount.toPlainString(), width() - 5) + (seconds ? " s" : " ms");
  }
}

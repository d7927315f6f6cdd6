package io.brine.cli;

import java.util.List;

/** Words a run's progress as one line. */
final class ProgressLine {
  private static final int BAR = 20;

  private ProgressLine() {}

  static String of(Frame progress) {
    int total = progress.number("total");
    int done = progress.number("done");
    int filled = total == 0 ? 0 : (int) Math.min(BAR, (long) done * BAR / total);
    StringBuilder line =
        new StringBuilder("[" + "#".repeat(filled) + "-".repeat(BAR - filled) + "] ");
    line.append(done)
        .append('/')
        .append(total)
        .append(' ')
        .append(progress.text("unit"))
        .append(" done, ");
    line.append(progress.number("running")).append(" running, ");
    line.append(progress.number("failed")).append(" failed");
    if (progress.fields().has("seconds_left")) {
      line.append(", ").append(span(progress.number("seconds_left"))).append(" left");
    }
    List<String> steps = progress.list("steps").strings();
    return steps.isEmpty() ? line.toString() : line + ": " + String.join(", ", steps);
  }

  private static String span(int seconds) {
    if (seconds >= 3600) {
      return seconds / 3600 + "h " + seconds % 3600 / 60 + "m";
    }
    return seconds >= 60 ? seconds / 60 + "m " + seconds % 60 + "s" : seconds + "s";
  }
}

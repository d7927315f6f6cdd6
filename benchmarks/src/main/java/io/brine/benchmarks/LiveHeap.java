package io.brine.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The heap that a full collection leaves in use. */
record LiveHeap(Map<String, Long> bytesByClass) {
  private static final Pattern ROW = Pattern.compile("\\s*\\d+:\\s+\\d+\\s+(\\d+)\\s+(\\S+).*");
  private static final double MEGABYTE = 1 << 20;

  static LiveHeap of(Process jvm) throws IOException {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    Process histogram =
        new ProcessBuilder(jcmd.toString(), Long.toString(jvm.pid()), "GC.class_histogram").start();
    Map<String, Long> bytes = new HashMap<>();
    histogram
        .inputReader()
        .lines()
        .map(ROW::matcher)
        .filter(Matcher::matches)
        .forEach(row -> bytes.merge(row.group(2), Long.parseLong(row.group(1)), Long::sum));
    if (bytes.isEmpty()) {
      throw new IOException("jcmd gave no histogram of process " + jvm.pid());
    }
    return new LiveHeap(bytes);
  }

  double megabytes() {
    return bytesByClass.values().stream().mapToLong(Long::longValue).sum() / MEGABYTE;
  }

  /** A line for each of the classes that have grown most. */
  List<String> growthSince(LiveHeap earlier, int classes) {
    Map<String, Long> growth = new HashMap<>(bytesByClass);
    earlier.bytesByClass.forEach((name, bytes) -> growth.merge(name, -bytes, Long::sum));
    return growth.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .limit(classes)
        .map(
            entry ->
                String.format(
                    Locale.ROOT, "%+6.2f MB  %s", entry.getValue() / MEGABYTE, entry.getKey()))
        .toList();
  }
}

package io.brine.modules.fs;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The runs of lines that two texts share, by Ratcliff and Obershelp's method: take the longest run,
 * then do the same on each side of it. Salt's diffs come from this method, and the Myers diffs of
 * Java's libraries align repeated lines differently.
 */
final class CommonRuns {
  /** The method is quadratic at worst; past this many steps, what is left counts as replaced. */
  private static final long MAX_STEPS = 20_000_000;

  /** From this length, a line that makes up over 1% of the text cannot anchor a run. */
  private static final int LONG_TEXT = 200;

  record Run(int oldStart, int newStart, int length) {
    int oldEnd() {
      return oldStart + length;
    }

    int newEnd() {
      return newStart + length;
    }
  }

  private record Window(int oldStart, int oldEnd, int newStart, int newEnd) {}

  private final List<String> before;
  private final List<String> after;
  private final Map<String, List<Integer>> places = new HashMap<>();

  // For each new line: the length of the run that ends on it, and the row that found that run.
  private final int[] lengths;
  private final long[] rows;
  private long row = 1;
  private long steps;

  private CommonRuns(List<String> before, List<String> after) {
    this.before = before;
    this.after = after;
    this.lengths = new int[after.size() + 1];
    this.rows = new long[after.size() + 1];
    for (int index = 0; index < after.size(); index++) {
      places.computeIfAbsent(after.get(index), line -> new ArrayList<>(1)).add(index);
    }
    if (after.size() >= LONG_TEXT) {
      places.values().removeIf(indexes -> indexes.size() > after.size() / 100 + 1);
    }
  }

  /** The shared runs, in order. */
  static List<Run> of(List<String> before, List<String> after) {
    return new CommonRuns(before, after).all();
  }

  private List<Run> all() {
    List<Run> runs = new ArrayList<>();
    Deque<Window> open = new ArrayDeque<>();
    open.push(new Window(0, before.size(), 0, after.size()));
    while (!open.isEmpty() && steps < MAX_STEPS) {
      Window window = open.pop();
      Run run = widen(longest(window), window);
      if (run.length() > 0) {
        runs.add(run);
        open.push(new Window(window.oldStart(), run.oldStart(), window.newStart(), run.newStart()));
        open.push(new Window(run.oldEnd(), window.oldEnd(), run.newEnd(), window.newEnd()));
      }
    }
    runs.sort(Comparator.comparingInt(Run::oldStart));
    return runs;
  }

  /** Of runs that are equally long, the earliest wins. */
  private Run longest(Window window) {
    Run best = new Run(window.oldStart(), window.newStart(), 0);
    row++;
    for (int old = window.oldStart(); old < window.oldEnd() && steps < MAX_STEPS; old++) {
      row++;
      List<Integer> indexes = places.getOrDefault(before.get(old), Collections.emptyList());
      steps += 1 + indexes.size();
      for (int place = indexes.size() - 1; place >= 0; place--) {
        int index = indexes.get(place);
        if (index >= window.newStart() && index < window.newEnd()) {
          int length = rows[index] == row - 1 ? lengths[index] + 1 : 1;
          lengths[index + 1] = length;
          rows[index + 1] = row;
          if (length > best.length() || (length == best.length() && best.oldEnd() == old + 1)) {
            best = new Run(old + 1 - length, index + 1 - length, length);
          }
        }
      }
    }
    return best;
  }

  /** Takes in the equal lines on both sides that were too common to anchor the run. */
  private Run widen(Run run, Window window) {
    int oldStart = run.oldStart();
    int newStart = run.newStart();
    int length = run.length();
    while (oldStart > window.oldStart()
        && newStart > window.newStart()
        && same(oldStart - 1, newStart - 1)) {
      oldStart--;
      newStart--;
      length++;
    }
    while (oldStart + length < window.oldEnd()
        && newStart + length < window.newEnd()
        && same(oldStart + length, newStart + length)) {
      length++;
    }
    return new Run(oldStart, newStart, length);
  }

  private boolean same(int oldIndex, int newIndex) {
    return before.get(oldIndex).equals(after.get(newIndex));
  }
}

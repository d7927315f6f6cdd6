package io.brine.modules.fs;

import io.brine.modules.fs.CommonRuns.Run;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Unified diffs in the form that Salt puts in {@code changes}. */
public final class Diffs {
  /** Files above this size are reported as replaced, without a diff. */
  public static final int MAX_BYTES = 4 << 20;

  /** How much of a file decides whether it is text. */
  public static final int SAMPLE_BYTES = 512;

  private static final int CONTEXT = 3;

  /** Old lines that give way to new ones; either range may be empty. */
  private record Edit(int oldStart, int oldEnd, int newStart, int newEnd) {}

  private Diffs() {}

  /** The diff, with no file names; empty if the texts are equal. */
  public static String between(String before, String after) {
    if (before.equals(after)) {
      return "";
    }
    if (Math.max(before.length(), after.length()) > MAX_BYTES) {
      return tooLarge();
    }
    return String.join("", unified(Lines.split(before), Lines.split(after), "", ""));
  }

  public static String tooLarge() {
    return "Replace large file (no diff above " + (MAX_BYTES >> 20) + " MiB)";
  }

  /** The pieces of the diff: headers, which end in a line feed, and lines as they were given. */
  public static List<String> unified(
      List<String> before, List<String> after, String oldName, String newName) {
    List<Edit> edits = edits(before, after);
    List<String> pieces = new ArrayList<>();
    if (!edits.isEmpty()) {
      pieces.add("--- " + oldName + "\n");
      pieces.add("+++ " + newName + "\n");
    }
    int first = 0;
    for (int next = 1; next <= edits.size(); next++) {
      if (next == edits.size()
          || edits.get(next).oldStart() - edits.get(next - 1).oldEnd() > 2 * CONTEXT) {
        addHunk(edits.subList(first, next), before, after, pieces);
        first = next;
      }
    }
    return pieces;
  }

  private static List<Edit> edits(List<String> before, List<String> after) {
    List<Run> runs = CommonRuns.of(before, after);
    runs.add(new Run(before.size(), after.size(), 0));
    List<Edit> edits = new ArrayList<>();
    Run previous = new Run(0, 0, 0);
    for (Run run : runs) {
      if (run.oldStart() > previous.oldEnd() || run.newStart() > previous.newEnd()) {
        edits.add(
            new Edit(
                /* oldStart= */ previous.oldEnd(),
                /* oldEnd= */ run.oldStart(),
                /* newStart= */ previous.newEnd(),
                /* newEnd= */ run.newStart()));
      }
      previous = run;
    }
    return edits;
  }

  private static void addHunk(
      List<Edit> edits, List<String> before, List<String> after, List<String> pieces) {
    Edit first = edits.get(0);
    Edit last = edits.get(edits.size() - 1);
    int lead = Math.min(CONTEXT, first.oldStart());
    int trail = Math.min(CONTEXT, before.size() - last.oldEnd());
    pieces.add(
        "@@ -"
            + range(first.oldStart() - lead, last.oldEnd() + trail)
            + " +"
            + range(first.newStart() - lead, last.newEnd() + trail)
            + " @@\n");
    int position = first.oldStart() - lead;
    for (Edit edit : edits) {
      before.subList(position, edit.oldStart()).forEach(line -> pieces.add(" " + line));
      before.subList(edit.oldStart(), edit.oldEnd()).forEach(line -> pieces.add("-" + line));
      after.subList(edit.newStart(), edit.newEnd()).forEach(line -> pieces.add("+" + line));
      position = edit.oldEnd();
    }
    before.subList(position, position + trail).forEach(line -> pieces.add(" " + line));
  }

  private static String range(int start, int end) {
    return switch (end - start) {
      case 0 -> start + ",0";
      case 1 -> Integer.toString(end);
      default -> (start + 1) + "," + (end - start);
    };
  }

  /** Whether a file that starts so is text: no NUL, and UTF-8 or at least 70% printable ASCII. */
  public static boolean isText(byte[] start) {
    byte[] sample = Arrays.copyOf(start, Math.min(start.length, SAMPLE_BYTES));
    int odd = 0;
    for (byte value : sample) {
      if (value == 0) {
        return false;
      }
      if ((value < ' ' || value > '~') && "\n\r\t\f\b".indexOf(value) < 0) {
        odd++;
      }
    }
    if (odd * 10 <= sample.length * 3) {
      return true;
    }
    // A full sample may end in the middle of a character.
    int slack = sample.length == SAMPLE_BYTES ? 3 : 0;
    for (int cut = 0; cut <= slack; cut++) {
      if (TextFile.isUtf8(Arrays.copyOf(sample, sample.length - cut))) {
        return true;
      }
    }
    return false;
  }
}

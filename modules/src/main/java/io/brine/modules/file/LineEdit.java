package io.brine.modules.file;

import io.brine.modules.fs.Lines;
import io.brine.sls.BrineException;
import io.brine.sls.python.Regex;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The edit of {@code file.line}. Applying it to its own result changes nothing more. */
final class LineEdit implements UnaryOperator<String> {
  private enum Action {
    ENSURE,
    REPLACE,
    DELETE,
    INSERT
  }

  /** How the line's place is found. Each anchor is a regular expression or a plain fragment. */
  record Place(
      @Nullable String match,
      @Nullable String location,
      @Nullable String before,
      @Nullable String after) {}

  private static final int NOWHERE = -1;

  private final Action action;
  private final String content;
  private final Place place;
  private final boolean indent;

  LineEdit(@Nullable String mode, @Nullable String content, Place place, boolean indent) {
    this.action = action(mode);
    if (content == null && action != Action.DELETE) {
      throw new BrineException("Content can only be empty if mode is ['delete']");
    }
    this.content = content == null ? "" : content;
    this.place = place;
    this.indent = indent;
  }

  private static Action action(@Nullable String mode) {
    if (mode == null) {
      throw new BrineException("Mode was not defined. How to process the file?");
    }
    try {
      return Action.valueOf(mode.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException unknown) {
      throw new BrineException(
          "Unknown mode: \"" + mode + "\". Use ensure, replace, delete or insert", unknown);
    }
  }

  @Override
  public String apply(String text) {
    List<String> original = Lines.split(Lines.complete(text));
    Draft draft = new Draft(new ArrayList<>(original), Lines.endOf(text));
    switch (action) {
      case DELETE -> draft.delete();
      case REPLACE -> draft.replace();
      case INSERT -> draft.insert();
      case ENSURE -> draft.ensure();
    }
    return draft.lines.equals(original) ? text : draft.text(original, text);
  }

  /** The lines under edit; each has an end. */
  private final class Draft {
    private final List<String> lines;
    private final String end;

    Draft(List<String> lines, String end) {
      this.lines = lines;
      this.end = end;
    }

    /** A file that had no final line end gains none, unless its last line was deleted. */
    String text(List<String> original, String originalText) {
      String text = Lines.join(lines);
      boolean wasOpen = !originalText.isEmpty() && !originalText.endsWith("\n");
      boolean lostLast =
          action == Action.DELETE && !text.endsWith(original.get(original.size() - 1));
      return wasOpen && !lostLast && !text.isEmpty()
          ? text.substring(0, text.length() - end.length())
          : text;
    }

    void delete() {
      List<Integer> targets = targets();
      for (int index = targets.size() - 1; index >= 0; index--) {
        lines.remove(targets.get(index).intValue());
      }
    }

    void replace() {
      List<Integer> targets = targets();
      if (!targets.isEmpty()) {
        replaceAt(targets.get(0), targets.get(0));
      }
    }

    void insert() {
      if (place.location() != null) {
        insertAtEdge(place.location());
        return;
      }
      if (place.before() == null && place.after() == null) {
        throw new BrineException(
            "On insert either \"location\" or \"before/after\" conditions are required.");
      }
      int before = anchor(place.before(), "before");
      int after = anchor(place.after(), "after");
      if (before != NOWHERE) {
        addBefore(before, styled(before));
      } else if (after != NOWHERE) {
        addAfter(after, styled(after));
      } else {
        throw new BrineException("Neither before or after was found in file");
      }
    }

    private void insertAtEdge(String location) {
      switch (location) {
        case "start" -> addAfter(NOWHERE, ended(content));
        case "end" -> addBefore(lines.size(), styled(NOWHERE));
        default ->
            throw new BrineException("Unknown location: \"" + location + "\". Use start or end");
      }
    }

    void ensure() {
      int after = anchor(place.after(), "after");
      int before = anchor(place.before(), "before");
      if (before != NOWHERE && after != NOWHERE) {
        ensureBetween(after, before);
      } else if (before != NOWHERE) {
        addBefore(before, styled(before - 1));
      } else if (after != NOWHERE) {
        addAfter(after, styled(after));
      } else {
        throw new BrineException(
            "Wrong conditions? Unable to ensure line without knowing where to put it before and/or after.");
      }
    }

    private void ensureBetween(int after, int before) {
      String line = styled(after);
      if (before == after + 1) {
        lines.add(before, line);
      } else if (before == after + 2) {
        replaceAt(after + 1, after);
      } else if (IntStream.range(after + 1, before).noneMatch(index -> holds(index, line))) {
        throw new BrineException(
            "Found more than one line between boundaries \"before\" and \"after\".");
      }
    }

    private void replaceAt(int index, int model) {
      String line = styled(model);
      if (!Lines.join(from(index, line)).equals(line)) {
        lines.set(index, line);
      }
    }

    private void addAfter(int index, String line) {
      if (!holds(index + 1, line)) {
        lines.add(index + 1, line);
      }
    }

    private void addBefore(int index, String line) {
      if (!holds(index - Lines.split(line).size(), line)) {
        lines.add(index, line);
      }
    }

    /** Whether the content is at this index already, however it is indented. */
    private boolean holds(int index, String line) {
      List<String> there = from(index, line);
      return !there.isEmpty() && Lines.join(there).strip().equals(line.strip());
    }

    /** As many lines from the index as the content has. */
    private List<String> from(int index, String line) {
      int last = index + Lines.split(line).size();
      return index < 0 || last > lines.size() ? List.of() : lines.subList(index, last);
    }

    /** The content, indented like the model line. */
    private String styled(int model) {
      if (!indent) {
        return ended(content);
      }
      String sample = model < 0 ? "" : Lines.chomp(lines.get(model));
      return ended(
          sample.substring(0, sample.length() - sample.stripLeading().length())
              + content.stripLeading());
    }

    private String ended(String line) {
      String whole = line.endsWith("\n") ? line : line.stripTrailing() + "\n";
      return whole.replace("\r\n", "\n").replace("\n", end);
    }

    private List<Integer> targets() {
      boolean byContent =
          (place.match() == null || place.match().isEmpty())
              && place.before() == null
              && place.after() == null;
      return matching(byContent ? content : place.match());
    }

    private int anchor(@Nullable String pattern, String role) {
      List<Integer> found = matching(pattern);
      if (found.size() > 1) {
        throw new BrineException(
            "Found more than expected occurrences in \"" + role + "\" expression");
      }
      return found.isEmpty() ? NOWHERE : found.get(0);
    }

    private List<Integer> matching(@Nullable String pattern) {
      if (pattern == null || pattern.isEmpty()) {
        return List.of();
      }
      Regex regex = Regex.compile(pattern, Regex.DOTALL);
      return IntStream.range(0, lines.size())
          .filter(
              index ->
                  lines.get(index).contains(pattern)
                      || regex.isFoundIn(lines.get(index))
                      || regex.isFoundIn(Lines.chomp(lines.get(index))))
          .boxed()
          .toList();
    }
  }
}

package io.brine.modules.file;

import io.brine.modules.api.Default;
import io.brine.modules.api.Named;
import io.brine.modules.fs.Lines;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One pass of {@code file.keyvalue} over a text, and its account of what changed. */
final class KeyValueEdit implements UnaryOperator<String> {
  /**
   * How settings are written.
   *
   * @param commentMarks what may stand before a disabled setting; if null, white space
   */
  record Syntax(
      @Default("=") String separator,
      @Named("uncomment") @Nullable String commentMarks,
      boolean keyIgnoreCase,
      boolean valueIgnoreCase) {}

  /** A wanted setting, and how many more lines may hold it; a negative number means any. */
  private static final class Setting {
    final String key;
    final Value value;
    int room;
    boolean seen;

    Setting(String key, Value value, int room) {
      this.key = key;
      this.value = value;
      this.room = room;
    }

    boolean isMissing() {
      return room > 0 || (room < 0 && !seen);
    }
  }

  private final Syntax syntax;
  private final List<Setting> settings = new ArrayList<>();
  private final boolean append;
  private final boolean prepend;
  private final StringBuilder text = new StringBuilder();
  private final StringBuilder diff = new StringBuilder();
  private String end = "\n";
  private int changedLines;

  /** Sets each key on its first {@code count} lines, and deletes its further lines. */
  KeyValueEdit(Dict wanted, int count, Syntax syntax, boolean append, boolean prepend) {
    this.syntax = syntax;
    this.append = append;
    this.prepend = prepend;
    wanted
        .entries()
        .forEach((key, value) -> settings.add(new Setting(key.toString(), value, count)));
  }

  @Override
  public String apply(String original) {
    end = Lines.endOf(original);
    for (String line : Lines.split(original)) {
      text.append(revise(line));
    }
    if (append) {
      appendMissing();
    } else if (prepend) {
      prependMissing();
    }
    return text.toString();
  }

  private String revise(String line) {
    String bare =
        syntax.commentMarks() == null
            ? line.stripLeading()
            : Commenting.stripLeading(line, syntax.commentMarks());
    int split = bare.indexOf(syntax.separator());
    Setting setting = split < 0 ? null : settingFor(bare.substring(0, split));
    boolean disabled = bare.length() < line.length();
    if (setting == null || (disabled && setting.room <= 0)) {
      return line;
    }
    if (setting.room == 0) {
      return change(line, "", setting);
    }
    setting.seen = true;
    setting.room -= setting.room > 0 ? 1 : 0;
    String current = bare.substring(split + syntax.separator().length()).strip();
    boolean right =
        !disabled && same(current, setting.value.toString().strip(), syntax.valueIgnoreCase());
    return right ? line : change(line, lineFor(bare.substring(0, split), setting), setting);
  }

  private String change(String old, String replacement, Setting setting) {
    changedLines++;
    diff.append("- ").append(old);
    if (setting.value instanceof Str || replacement.isEmpty()) {
      diff.append(replacement.isEmpty() ? "" : "+ " + replacement);
    } else {
      diff.append(
          "+ " + replacement.stripTrailing() + " (from " + setting.value.typeName() + " type)\n");
    }
    return replacement;
  }

  private @Nullable Setting settingFor(String key) {
    return settings.stream()
        .filter(setting -> same(setting.key, key, syntax.keyIgnoreCase()))
        .findFirst()
        .orElse(null);
  }

  private static boolean same(String one, String other, boolean ignoreCase) {
    return ignoreCase ? one.equalsIgnoreCase(other) : one.equals(other);
  }

  private String lineFor(String key, Setting setting) {
    return key + syntax.separator() + setting.value + end;
  }

  private List<String> missingLines() {
    return settings.stream()
        .filter(Setting::isMissing)
        .map(setting -> lineFor(setting.key, setting))
        .toList();
  }

  private void appendMissing() {
    List<String> missing = missingLines();
    if (missing.isEmpty()) {
      return;
    }
    if (!text.isEmpty() && text.charAt(text.length() - 1) != '\n') {
      text.append(end);
    }
    text.append(Lines.join(missing));
    diff.append("- <EOF>\n+ ").append(String.join("+ ", missing)).append("+ <EOF>\n");
    changedLines += missing.size();
  }

  /** Each missing line goes to the very top, so the last key comes first. */
  private void prependMissing() {
    List<String> missing = missingLines();
    for (String line : missing) {
      text.insert(0, line);
      diff.insert(0, "+ " + line);
    }
    diff.insert(0, missing.isEmpty() ? "" : "  <SOF>\n");
    changedLines += missing.size();
  }

  String diff() {
    return diff.toString();
  }

  int changedLines() {
    return changedLines;
  }
}

package io.brine.modules.ini;

import io.brine.modules.fs.HostPaths;
import io.brine.modules.fs.Lines;
import io.brine.modules.fs.PathLock;
import io.brine.modules.fs.TextFile;
import io.brine.sls.value.Dict;
import io.brine.sls.value.None;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** An INI file. Each change returns its account in Salt's form. */
final class IniFile {
  private static final String TOP = "";

  private final String separator;
  private final Map<String, IniSection> sections = new LinkedHashMap<>();

  IniFile(String text, String separator) {
    this.separator = separator;
    IniSection current = section(TOP);
    for (String line : text.lines().toList()) {
      String bare = line.strip();
      if (bare.length() > 2 && bare.startsWith("[") && bare.endsWith("]")) {
        current = section(bare.substring(1, bare.length() - 1));
      } else {
        current.read(line);
      }
    }
    sections.values().forEach(IniSection::close);
  }

  /** Runs the change under the file's lock, and writes the file only if its data changed. */
  static <T> T edit(String name, String separator, boolean dryRun, Function<IniFile, T> change)
      throws IOException {
    Path path = HostPaths.of(name);
    try (PathLock turn = PathLock.acquire(path)) {
      TextFile file = TextFile.readOrEmpty(path);
      IniFile ini = new IniFile(file.text(), separator);
      String before = ini.text();
      T result = change.apply(ini);
      if (!dryRun && !ini.text().equals(before)) {
        file.save(ini.text().replace("\n", Lines.endOf(file.text())));
      }
      return result;
    }
  }

  private IniSection section(String name) {
    return sections.computeIfAbsent(name, any -> new IniSection(separator));
  }

  /** The options of a section; the empty name stands for those above the first header. */
  Dict options(String name) {
    IniSection section = sections.get(name);
    return section == null ? new Dict() : section.options();
  }

  Dict data() {
    Dict data = options(TOP);
    sections.keySet().stream().skip(1).forEach(name -> data.put(name, options(name)));
    return data;
  }

  /**
   * Sets top-level options, and sections of options. With {@code strict}, their other options go.
   */
  Dict update(Dict wanted, boolean strict) {
    Dict top = wanted.copy();
    top.entries().values().removeIf(value -> value instanceof Dict);
    Dict changes = updateSection(TOP, top, strict);
    wanted
        .entries()
        .forEach(
            (key, value) -> {
              if (value instanceof Dict options) {
                boolean isNew = !sections.containsKey(key.toString());
                Dict inner = updateSection(key.toString(), options, strict);
                if (isNew || !inner.isEmpty()) {
                  changes.put(
                      key.toString(), isNew ? change(None.NONE, options(key.toString())) : inner);
                }
              }
            });
    return changes;
  }

  private Dict updateSection(String name, Dict wanted, boolean strict) {
    IniSection section = section(name);
    Dict current = section.options();
    Dict changes = new Dict();
    for (String key : strict ? current.keys() : List.<String>of()) {
      if (!wanted.keys().contains(key)) {
        section.remove(key);
        changes.put(key, change(current.get(key, None.NONE), None.NONE));
      }
    }
    wanted
        .entries()
        .forEach(
            (key, value) -> {
              Value old = current.get(key.toString(), None.NONE);
              if (old.isNone() || !old.toString().equals(value.toString().stripLeading())) {
                section.set(key.toString(), value.toString());
                changes.put(key.toString(), change(old, new Str(value.toString())));
              }
            });
    return changes;
  }

  private static Dict change(Value before, Value after) {
    return new Dict().put("before", before).put("after", after);
  }

  /** Returns the value that the option had, or None. */
  Value removeOption(String name, String key) {
    Value old = options(name).get(key, None.NONE);
    if (!old.isNone()) {
      section(name).remove(key);
    }
    return old;
  }

  /** Returns the options that the section had, or None. */
  Value removeSection(String name) {
    IniSection old = name.equals(TOP) ? null : sections.remove(name);
    return old == null ? None.NONE : old.options();
  }

  String text() {
    StringBuilder text = new StringBuilder();
    sections.forEach(
        (name, section) -> {
          if (!name.equals(TOP)) {
            text.append(text.isEmpty() ? "[" : "\n[").append(name).append("]\n");
          }
          text.append(section.text());
        });
    return text.toString();
  }
}

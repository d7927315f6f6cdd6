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
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** An INI file. Each change returns its account in Salt's form. */
final class IniFile {
  private static final String TOP = "";

  /** A header and its lines. Several may have one name, as WireGuard's peers do. */
  private record Block(String name, IniSection section) {}

  private final String separator;
  private final List<Block> blocks = new ArrayList<>();

  IniFile(String text, String separator) {
    this.separator = separator;
    IniSection current = append(TOP);
    for (String line : text.lines().toList()) {
      String bare = line.strip();
      if (bare.length() > 2 && bare.startsWith("[") && bare.endsWith("]")) {
        current = append(bare.substring(1, bare.length() - 1));
      } else {
        current.read(line);
      }
    }
    blocks.forEach(block -> block.section().close());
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

  private IniSection append(String name) {
    IniSection section = new IniSection(separator);
    blocks.add(new Block(name, section));
    return section;
  }

  private List<IniSection> sections(String name) {
    return blocks.stream().filter(block -> block.name().equals(name)).map(Block::section).toList();
  }

  /**
   * The options of all sections of a name; the empty name stands for those above the first header.
   */
  Dict options(String name) {
    Dict options = new Dict();
    sections(name).forEach(section -> options.putAll(section.options()));
    return options;
  }

  /** The section whose value for the key counts: the last that has the key, or else the last. */
  private IniSection sectionFor(String name, String key) {
    List<IniSection> named = sections(name);
    return named.stream()
        .filter(section -> section.options().has(key))
        .reduce((earlier, later) -> later)
        .orElse(named.get(named.size() - 1));
  }

  Dict data() {
    Dict data = options(TOP);
    blocks.stream()
        .skip(1)
        .map(Block::name)
        .distinct()
        .forEach(name -> data.put(name, options(name)));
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
                boolean isNew = sections(key.toString()).isEmpty();
                if (isNew) {
                  append(key.toString());
                }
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
    Dict current = options(name);
    Dict changes = new Dict();
    for (String key : strict ? current.keys() : List.<String>of()) {
      if (!wanted.keys().contains(key)) {
        removeOption(name, key);
        changes.put(key, change(current.get(key, None.NONE), None.NONE));
      }
    }
    wanted
        .entries()
        .forEach(
            (key, value) -> {
              Value old = current.get(key.toString(), None.NONE);
              String text = IniSection.asOneValue(value.toString());
              if (old.isNone() || !old.toString().equals(text.replaceFirst("^[ \\t]+", ""))) {
                sectionFor(name, key.toString()).set(key.toString(), text);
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
    sections(name).forEach(section -> section.remove(key));
    return old;
  }

  /** Returns the options that the section had, or None. */
  Value removeSection(String name) {
    Dict old = options(name);
    boolean removed = !name.equals(TOP) && blocks.removeIf(block -> block.name().equals(name));
    return removed ? old : None.NONE;
  }

  String text() {
    StringBuilder text = new StringBuilder();
    for (Block block : blocks) {
      if (!block.name().equals(TOP)) {
        text.append(text.isEmpty() ? "[" : "\n[").append(block.name()).append("]\n");
      }
      text.append(block.section().text());
    }
    return text.toString();
  }
}

package io.brine.modules.python;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.brine.sls.BrineException;
import io.brine.sls.value.Dict;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * One version of an extension on this host.
 *
 * @param path the {@code .py} file, or a package's {@code __init__.py}
 */
record ExtensionFile(ExtensionKind kind, String stem, Path path, long modified, long size) {
  private static final String SUFFIX = ".py";

  /** The extensions in the kind's search path. Of two with one name, the first hides the other. */
  static List<ExtensionFile> list(ExtensionKind kind, Dict opts) {
    Map<String, ExtensionFile> found = new LinkedHashMap<>();
    for (Path directory : kind.searchPath(opts)) {
      String[] names = Objects.requireNonNullElse(directory.toFile().list(), new String[0]);
      Arrays.sort(names);
      for (String name : names) {
        boolean single = name.endsWith(SUFFIX);
        Path path =
            single ? directory.resolve(name) : directory.resolve(name).resolve("__init__.py");
        File file = path.toFile();
        if (!name.startsWith("_") && !name.startsWith(".") && file.isFile()) {
          String stem = single ? name.substring(0, name.length() - SUFFIX.length()) : name;
          found.putIfAbsent(
              stem, new ExtensionFile(kind, stem, path, file.lastModified(), file.length()));
        }
      }
    }
    return List.copyOf(found.values());
  }

  /** The module names that it may turn out to have. */
  Set<String> possibleNames() {
    try {
      return Outline.of(stem, new String(Files.readAllBytes(path), UTF_8)).names();
    } catch (IOException e) {
      return Set.of(stem); // Loading it will report the fault.
    }
  }

  /** What every request about this file starts from. */
  Dict address() {
    return new Dict().put("kind", kind.directory()).put("path", path.toString());
  }

  /** Says where and why it failed. */
  String describe(BrineException fault) {
    String line =
        fault instanceof PythonException raised && raised.line() > 0 ? ":" + raised.line() : "";
    return path + line + " did not load: " + fault.getMessage();
  }
}

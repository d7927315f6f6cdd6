package io.brine.modules.migrate;

import io.brine.sls.files.FileSource;
import java.util.List;
import java.util.Optional;

/** One environment of the file roots or of the pillar roots. */
record Root(FileSource files, String saltenv, boolean isPillar) {
  static List<Root> all(FileSource files, boolean isPillar) {
    return files.environments().stream()
        .map(saltenv -> new Root(files, saltenv, isPillar))
        .toList();
  }

  List<String> paths() {
    return files.files(saltenv, "");
  }

  Optional<String> read(String path) {
    return files.read(saltenv, path);
  }

  /** How the report names a file. */
  String nameOf(String path) {
    return (isPillar ? "pillar://" : "salt://")
        + path
        + (saltenv.equals("base") ? "" : "?saltenv=" + saltenv);
  }
}

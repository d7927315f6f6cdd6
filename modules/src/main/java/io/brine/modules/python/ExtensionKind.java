package io.brine.modules.python;

import io.brine.sls.value.Dict;
import io.brine.sls.value.Seq;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The kinds of Python extension that Brine runs. */
public enum ExtensionKind {
  BEACONS("beacons_dirs"),
  GRAINS("grains_dirs"),
  MODULES("module_dirs"),
  RUNNERS("runner_dirs"),
  STATES("states_dirs"),
  UTILS("utils_dirs");

  private final String option;

  ExtensionKind(String option) {
    this.option = option;
  }

  /**
   * Its name in the cache and in {@code saltutil.sync_*}; the file roots put {@code _} before it.
   */
  public String directory() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Where {@code saltutil.sync_*} puts the files. */
  Path cache(Dict opts) {
    return Path.of(opts.text("cachedir", "/var/cache/brine/minion"), "extmods", directory());
  }

  /** The directories that the config names for this kind, in the order in which they win. */
  public List<Path> configured(Dict opts) {
    List<Path> path = new ArrayList<>();
    if (opts.get(option) instanceof Seq directories) {
      for (String directory : directories.strings()) {
        path.add(Path.of(directory).toAbsolutePath());
      }
    }
    if (opts.flag("extension_modules")) {
      path.add(Path.of(opts.text("extension_modules", ""), directory()).toAbsolutePath());
    }
    return path;
  }

  /** The configured directories, and then the cache. */
  List<Path> searchPath(Dict opts) {
    List<Path> path = configured(opts);
    path.add(cache(opts).toAbsolutePath());
    return path;
  }
}

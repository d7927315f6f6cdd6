package io.brine.minion.beacons;

import io.brine.sls.BrineException;
import io.brine.sls.python.Glob;
import io.brine.sls.python.Regex;
import io.brine.sls.value.Dict;
import io.brine.sls.value.None;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** One entry of the {@code inotify} beacon's {@code files}. */
record WatchedPath(
    Path path,
    List<String> mask,
    boolean recurse,
    boolean autoAdd,
    List<Predicate<String>> excludes) {
  /** Java's watch service knows three kinds of change; each stands for these of inotify's. */
  static final List<String> CREATED = List.of("create", "moved_to");

  static final List<String> DELETED = List.of("delete", "moved_from", "delete_self", "move_self");
  static final List<String> MODIFIED = List.of("modify", "close_write", "attrib");

  static WatchedPath parse(String path, Dict options) {
    List<String> mask =
        options.flag("mask")
            ? list(options.get("mask", None.NONE)).strings()
            : List.of("create", "delete", "modify");
    for (String change : mask) {
      if (!CREATED.contains(change) && !DELETED.contains(change) && !MODIFIED.contains(change)) {
        throw new BrineException("the mask '" + change + "' is not supported");
      }
    }
    List<Predicate<String>> excludes =
        list(options.get("exclude", None.NONE)).items().stream()
            .map(WatchedPath::exclusion)
            .toList();
    return new WatchedPath(
        Path.of(path).toAbsolutePath().normalize(),
        mask,
        options.flag("recurse"),
        options.flag("auto_add"),
        excludes);
  }

  boolean excludes(Path file) {
    return excludes.stream().anyMatch(exclusion -> exclusion.test(file.toString()));
  }

  /** The first of these names that the mask asks for. */
  Optional<String> wanted(List<String> changes) {
    return changes.stream().filter(mask::contains).findFirst();
  }

  private static Predicate<String> exclusion(Value written) {
    String pattern =
        written instanceof Dict mapping && !mapping.isEmpty()
            ? mapping.keys().get(0)
            : written.toString();
    if (written instanceof Dict mapping && mapping.dict(pattern).flag("regex")) {
      return Regex.compile(pattern)::isFoundIn;
    }
    return pattern.contains("*") ? Glob.of(pattern)::matches : file -> file.startsWith(pattern);
  }

  private static Seq list(Value value) {
    if (value instanceof Seq list) {
      return list;
    }
    return value.isNone() ? new Seq() : Seq.of(value);
  }
}

package io.brine.minion.beacons;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import io.brine.modules.api.JobContext;
import io.brine.modules.fs.Trees;
import io.brine.sls.value.Dict;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code inotify} beacon. A single file is watched through its directory, so the watch outlasts
 * an editor that replaces the file. Equal changes between two polls are one event.
 */
final class FileBeacon implements Beacon {
  private final List<WatchedPath> paths = new ArrayList<>();
  private final Map<WatchKey, Set<WatchedPath>> interests = new HashMap<>();
  private final Map<WatchedPath, WatchKey> roots = new HashMap<>();
  private @Nullable WatchService service;

  FileBeacon(Dict options) {
    Dict files = Options.mapping(options, "files");
    files.keys().forEach(path -> paths.add(WatchedPath.parse(path, files.dict(path))));
  }

  @Override
  public List<Dict> poll(JobContext job) throws IOException {
    WatchService watcher = service == null ? FileSystems.getDefault().newWatchService() : service;
    service = watcher;
    Set<Dict> events = new LinkedHashSet<>();
    List<WatchKey> signalled = new ArrayList<>();
    for (WatchKey key = watcher.poll(); key != null; key = watcher.poll()) {
      signalled.add(key);
    }
    for (WatchKey key : signalled) {
      for (WatchEvent<?> change : key.pollEvents()) {
        for (WatchedPath watched : List.copyOf(interests.getOrDefault(key, Set.of()))) {
          examine(watcher, watched, (Path) key.watchable(), change, events);
        }
      }
      if (!key.reset()) {
        interests.remove(key);
      }
    }
    for (WatchedPath watched : paths) {
      watchRoot(watcher, watched);
    }
    return List.copyOf(events);
  }

  @Override
  public void pause() throws IOException {
    interests.clear();
    roots.clear();
    if (service != null) {
      service.close();
      service = null;
    }
  }

  /** A path that is not there yet, or was removed, is looked for again at each poll. */
  private void watchRoot(WatchService watcher, WatchedPath watched) throws IOException {
    boolean isDirectory = Files.isDirectory(watched.path());
    Path directory = isDirectory ? watched.path() : watched.path().getParent();
    WatchKey known = roots.get(watched);
    if (directory == null
        || !Files.isDirectory(directory)
        || (known != null && known.isValid() && known.watchable().equals(directory))) {
      return;
    }
    roots.put(watched, watch(watcher, watched, directory));
    if (isDirectory && watched.recurse()) {
      watchBelow(watcher, watched, directory);
    }
  }

  private void watchBelow(WatchService watcher, WatchedPath watched, Path directory)
      throws IOException {
    for (Path child : Trees.children(directory)) {
      watchTree(watcher, watched, child);
    }
  }

  private void watchTree(WatchService watcher, WatchedPath watched, Path directory)
      throws IOException {
    try {
      if (Files.isDirectory(directory, LinkOption.NOFOLLOW_LINKS) && !watched.excludes(directory)) {
        watch(watcher, watched, directory);
        watchBelow(watcher, watched, directory);
      }
    } catch (NoSuchFileException e) {
      // It was removed meanwhile, which its parent reports.
    }
  }

  private WatchKey watch(WatchService watcher, WatchedPath watched, Path directory)
      throws IOException {
    WatchKey key = directory.register(watcher, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY);
    interests.computeIfAbsent(key, unused -> new LinkedHashSet<>()).add(watched);
    return key;
  }

  private void examine(
      WatchService watcher,
      WatchedPath watched,
      Path directory,
      WatchEvent<?> change,
      Set<Dict> events)
      throws IOException {
    if (!(change.context() instanceof Path name)) {
      events.add(event(watched.path(), watched.path(), "IN_Q_OVERFLOW"));
      return;
    }
    Path file = directory.resolve(name);
    if (!file.startsWith(watched.path()) || watched.excludes(file)) {
      return;
    }
    boolean itself = file.equals(watched.path());
    String suffix = Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS) ? "|IN_ISDIR" : "";
    watched
        .wanted(namesOf(change.kind(), itself))
        .ifPresent(
            wanted ->
                events.add(
                    event(
                        itself ? file : directory,
                        file,
                        "IN_" + wanted.toUpperCase(Locale.ROOT) + suffix)));
    if (change.kind() == ENTRY_CREATE && watched.autoAdd()) {
      watchTree(watcher, watched, file);
    }
  }

  /** A watched file that is replaced whole has been modified, as far as its reader cares. */
  private static List<String> namesOf(WatchEvent.Kind<?> kind, boolean itself) {
    if (kind == ENTRY_CREATE) {
      return itself
          ? Stream.concat(WatchedPath.CREATED.stream(), WatchedPath.MODIFIED.stream()).toList()
          : WatchedPath.CREATED;
    }
    if (kind == ENTRY_DELETE) {
      return itself ? WatchedPath.DELETED : WatchedPath.DELETED.subList(0, 2);
    }
    return WatchedPath.MODIFIED;
  }

  private static Dict event(Path watch, Path file, String change) {
    return new Dict()
        .put("tag", watch.toString())
        .put("path", file.toString())
        .put("change", change);
  }
}

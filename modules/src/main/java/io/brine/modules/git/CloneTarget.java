package io.brine.modules.git;

import io.brine.modules.fs.Trees;
import io.brine.modules.http.HttpCall;
import io.brine.sls.BrineException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The directory that a repository is to be cloned into. */
record CloneTarget(Path path) {
  CloneTarget {
    if (Files.exists(path) && !Files.isDirectory(path)) {
      throw new BrineException(
          "Target '" + path + "' exists and is a regular file, cannot proceed");
    }
  }

  boolean isRepository(boolean bare) {
    return Files.exists(path.resolve(bare ? "refs" : ".git"));
  }

  /** Says whether other files are in the way, and fails if they may not be removed. */
  boolean needsClearing(boolean force) throws IOException {
    boolean occupied = !Trees.children(path).isEmpty();
    if (occupied && !force) {
      throw new BrineException(
          "Target '"
              + path
              + "' exists, is non-empty and is not a git repository. Set 'force_clone' to True to replace its contents.");
    }
    return occupied;
  }

  void cloneFrom(Git git, String url, List<String> options) throws IOException {
    Trees.requireRemovable(path);
    for (Path child : Trees.children(path)) {
      Trees.remove(child);
    }
    git.run(
        Stream.of(List.of("clone", "--quiet"), options, List.of("--", url, path.toString()))
            .flatMap(List::stream)
            .toList());
  }

  String label(String url) {
    return HttpCall.redact(url) + " => " + path;
  }
}

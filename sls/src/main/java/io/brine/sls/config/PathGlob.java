package io.brine.sls.config;

import io.brine.sls.BrineException;
import io.brine.sls.files.IoErrors;
import io.brine.sls.python.Glob;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** Expands a path that has wildcards in it, as a shell does. */
public final class PathGlob {
  private PathGlob() {}

  /** The existing paths that match, sorted. */
  public static List<Path> expand(Path pattern) {
    Path absolute = pattern.toAbsolutePath();
    List<Path> found = List.of(Objects.requireNonNull(absolute.getRoot()));
    for (Path part : absolute) {
      List<Path> next = new ArrayList<>();
      for (Path directory : found) {
        next.addAll(children(directory, part.toString()));
      }
      found = next;
    }
    return found;
  }

  private static List<Path> children(Path directory, String part) {
    Path literal = directory.resolve(part);
    if (!Files.notExists(literal) && Files.isDirectory(directory)) {
      return List.of(literal);
    }
    List<Path> children = new ArrayList<>();
    if (Glob.isPattern(part) && Files.isDirectory(directory)) {
      try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
        for (Path entry : entries) {
          String name = String.valueOf(entry.getFileName());
          if ((part.startsWith(".") || !name.startsWith(".")) && Glob.matches(part, name)) {
            children.add(entry);
          }
        }
      } catch (IOException e) {
        throw new BrineException(IoErrors.describe(e), e);
      }
    }
    Collections.sort(children);
    return children;
  }
}

package io.brine.sls.python;

import java.util.ArrayDeque;
import java.util.Deque;

/** Python's {@code posixpath}, which only looks at the text. */
public final class PosixPath {
  private PosixPath() {}

  /** Drops empty parts and dots, and resolves {@code ..}. Nothing left gives a dot. */
  public static String normalize(String path) {
    boolean absolute = path.startsWith("/");
    Deque<String> parts = new ArrayDeque<>();
    for (String part : Text.split(path, "/", -1)) {
      boolean up = part.equals("..");
      if (up && !parts.isEmpty() && !parts.getLast().equals("..")) {
        parts.removeLast();
      } else if (!part.isEmpty() && !part.equals(".") && !(up && absolute)) {
        parts.add(part);
      }
    }
    String normal = (absolute ? "/" : "") + String.join("/", parts);
    return normal.isEmpty() ? "." : normal;
  }
}

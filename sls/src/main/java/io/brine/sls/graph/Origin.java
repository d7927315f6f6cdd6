package io.brine.sls.graph;

/**
 * Where a state was written. The line counts from 1; 0 means that it is unknown, and an empty file
 * that the state came from no file.
 */
public record Origin(String file, int line) {
  public static final Origin UNKNOWN = new Origin("", 0);

  /** The message, followed by this place if it is known. */
  public String locate(String message) {
    return file.isEmpty() ? message : message + " (" + this + ")";
  }

  @Override
  public String toString() {
    return line > 0 ? file + ", line " + line : file;
  }
}

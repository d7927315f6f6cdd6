package io.brine.sls;

/** Says where each line of a text came from, which after rendering may be another line or file. */
@FunctionalInterface
public interface LineMap {
  /** Lines count from 1; line 0 stands for the file as a whole. */
  Place place(int line);

  /** The map of a text that is its own source. */
  static LineMap of(String file, String text) {
    return line -> new Place(file, line, text);
  }
}

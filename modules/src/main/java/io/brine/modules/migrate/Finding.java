package io.brine.modules.migrate;

import java.util.Comparator;

/**
 * Something that Brine lacks.
 *
 * @param blocks false for what a move can live with
 */
record Finding(String file, int line, String message, boolean blocks) {
  static final Comparator<Finding> BY_PLACE =
      Comparator.comparing(Finding::file)
          .thenComparingInt(Finding::line)
          .thenComparing(Finding::message);

  static Finding blocker(String file, int line, String message) {
    return new Finding(file, line, message, true);
  }

  static Finding note(String file, int line, String message) {
    return new Finding(file, line, message, false);
  }

  @Override
  public String toString() {
    return file + (line > 0 ? ":" + line : "") + ": " + message;
  }
}

package io.brine.cli.output;

import io.brine.sls.BrineException;
import java.util.List;
import java.util.Locale;

/**
 * How much of a state run to show.
 *
 * @param byId whether a state is called by its ID and not by its name
 * @param verbose whether to show states that succeeded without changes
 * @param profile whether to show times
 * @param tabular whether one-line states are set in columns
 * @param percentages whether the summary gives shares as well as counts
 */
public record StateStyle(
    Detail detail,
    boolean byId,
    boolean verbose,
    boolean profile,
    boolean tabular,
    boolean percentages) {
  private static final String BY_ID = "_id";

  /** Which states get a block, and which a line. */
  public enum Detail {
    FULL,
    TERSE,
    MIXED,
    CHANGES;

    /** Reads a value of {@code state_output}, with or without its {@code _id} ending. */
    public static Detail named(String mode) {
      for (Detail detail : values()) {
        String name = detail.name().toLowerCase(Locale.ROOT);
        if (List.of(name, name + BY_ID).contains(mode.toLowerCase(Locale.ROOT))) {
          return detail;
        }
      }
      throw new BrineException(
          "'"
              + mode
              + "' is not a state output: use full, terse, mixed or changes, with or without _id");
    }

    public static boolean isById(String mode) {
      return mode.toLowerCase(Locale.ROOT).endsWith(BY_ID);
    }
  }

  boolean isTerse(StateReport state) {
    return switch (detail) {
      case FULL -> false;
      case TERSE -> true;
      case MIXED -> !state.failed();
      case CHANGES -> state.isClean();
    };
  }
}

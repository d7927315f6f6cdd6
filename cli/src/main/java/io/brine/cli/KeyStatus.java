package io.brine.cli;

import io.brine.cli.options.UsageException;
import java.util.List;
import java.util.Locale;

/** Where a minion's key stands. */
enum KeyStatus {
  ACCEPTED("minions"),
  UNACCEPTED("minions_pre"),
  REJECTED("minions_rejected"),
  DENIED("minions_denied");

  private final String section;

  KeyStatus(String section) {
    this.section = section;
  }

  /** Its key in Salt's listings. */
  String section() {
    return section;
  }

  /** Reads the value of {@code --list}, which may be cut short as in Salt. */
  static List<KeyStatus> named(String name) {
    if (name.equals("all") || name.equals("*")) {
      return List.of(values());
    } else if (name.startsWith("acc")) {
      return List.of(ACCEPTED);
    } else if (name.startsWith("un") || name.startsWith("pre")) {
      return List.of(UNACCEPTED);
    } else if (name.startsWith("rej")) {
      return List.of(REJECTED);
    } else if (name.startsWith("den")) {
      return List.of(DENIED);
    }
    throw new UsageException(
        "--list wants accepted, unaccepted, rejected, denied or all, not '" + name + "'");
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

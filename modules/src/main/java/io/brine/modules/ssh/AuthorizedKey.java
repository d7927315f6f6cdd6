package io.brine.modules.ssh;

import io.brine.modules.api.InvocationException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One line of an {@code authorized_keys} file. */
record AuthorizedKey(String options, PublicKey key, String comment) {
  private static final Pattern LINE =
      Pattern.compile(
          "(?:((?:\"(?:\\\\.|[^\"\\\\])*+\"|[^\\s\"])++)\\s+)??("
              + PublicKey.TYPES
              + ")\\s+(\\S+)\\s*(.*)");

  /** What it took to put a key into a file. */
  enum Change {
    NONE,
    NEW,
    UPDATED
  }

  AuthorizedKey {
    if ((options + comment).matches("(?s).*[\r\n].*")) {
      throw new InvocationException("The options and the comment of a key must be on one line");
    }
  }

  static Optional<AuthorizedKey> parse(String line) {
    Matcher parts = LINE.matcher(line.strip());
    if (line.strip().startsWith("#") || !parts.matches()) {
      return Optional.empty();
    }
    return Optional.of(
        new AuthorizedKey(
            Objects.requireNonNullElse(parts.group(1), ""),
            new PublicKey(parts.group(2), parts.group(3)),
            parts.group(4)));
  }

  private String line() {
    return (options.isEmpty() ? "" : options + " ") + key.type() + " " + key.blob() + " " + comment;
  }

  private boolean isOn(String line) {
    return parse(line).filter(other -> other.key.blob().equals(key.blob())).isPresent();
  }

  Change putInto(List<String> lines) {
    List<String> present = lines.stream().filter(this::isOn).toList();
    if (present.isEmpty()) {
      lines.add(line());
      return Change.NEW;
    }
    if (present.stream().allMatch(line -> parse(line).equals(Optional.of(this)))) {
      return Change.NONE;
    }
    lines.replaceAll(line -> isOn(line) ? line() : line);
    return Change.UPDATED;
  }

  boolean removeFrom(List<String> lines) {
    return lines.removeIf(this::isOn);
  }
}

package io.brine.modules.os;

import io.brine.modules.admin.Tools;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A line of fstab, or of the kernel's table of mounts. */
record MountEntry(
    String device, String point, String type, List<String> options, int dump, int pass) {
  private static final Pattern ESCAPE = Pattern.compile("\\\\([0-3][0-7]{2})");

  static Optional<MountEntry> parse(String line) {
    List<String> fields = Tools.fields(line);
    if (fields.size() < 4 || fields.get(0).startsWith("#")) {
      return Optional.empty();
    }
    return Optional.of(
        new MountEntry(
            unescape(fields.get(0)),
            unescape(fields.get(1)),
            fields.get(2),
            Tools.names(List.of(fields.get(3))),
            number(fields, 4),
            number(fields, 5)));
  }

  /** Swap has no mount point, so it is known by its device. */
  boolean isSameAs(String line) {
    return parse(line)
        .filter(
            other ->
                type.equals("swap")
                    ? other.device.equals(device)
                    : Path.of(other.point).equals(Path.of(point)))
        .isPresent();
  }

  String line() {
    return String.join(
        "\t",
        escape(device),
        escape(point),
        escape(type),
        escape(String.join(",", options)),
        dump + " " + pass);
  }

  private static int number(List<String> fields, int at) {
    return at < fields.size() && fields.get(at).matches("\\d{1,9}")
        ? Integer.parseInt(fields.get(at))
        : 0;
  }

  private static String escape(String field) {
    return field
        .replace("\\", "\\134")
        .replace(" ", "\\040")
        .replace("\t", "\\011")
        .replace("\n", "\\012");
  }

  private static String unescape(String field) {
    return ESCAPE
        .matcher(field)
        .replaceAll(
            code ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 8))));
  }
}

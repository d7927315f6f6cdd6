package io.brine.modules.archive;

import io.brine.modules.api.InvocationException;
import io.brine.sls.python.Glob;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** The options of tar and unzip that Brine carries out itself, so that it can vet every entry. */
record UnpackOptions(int strip, List<String> excludes, boolean sameOwner, boolean sameModes) {
  /** These name a compression, which is detected anyway, or ask for what is always done. */
  private static final String TAR_DEFAULTS =
      "-?[xvfzjJap]+|--(gzip|gunzip|bzip2|xz|lzma|zstd|verbose|extract|overwrite|same-owner|same-permissions|preserve-permissions)";

  private static final String ZIP_DEFAULTS = "-[oq]+";

  static UnpackOptions parse(Archive.Format format, String options, boolean sameModes) {
    int strip = 0;
    boolean sameOwner = true;
    List<String> excludes = new ArrayList<>();
    boolean tar = format == Archive.Format.TAR;
    String joined = options.replaceAll("(--strip|--strip-components|--exclude)\\s+", "$1=");
    for (String quoted :
        Pattern.compile("(?:\"[^\"]*\"|'[^']*'|\\S)+")
            .matcher(joined)
            .results()
            .map(found -> found.group())
            .toList()) {
      String option = quoted.replaceAll("[\"']", "");
      String value = option.substring(option.indexOf('=') + 1);
      if (tar && option.matches("--strip(-components)?=\\d{1,4}")) {
        strip = Integer.parseInt(value);
      } else if (tar && option.startsWith("--exclude=")) {
        excludes.add(value);
      } else if (tar && option.equals("--no-same-owner")) {
        sameOwner = false;
      } else if (!option.matches(tar ? TAR_DEFAULTS : ZIP_DEFAULTS)) {
        throw new InvocationException(
            "The " + format + " option '" + option + "' is not supported");
      }
    }
    return new UnpackOptions(strip, excludes, sameOwner, sameModes);
  }

  /** The name without its first components; empty if that is all it has. */
  String stripped(String name) {
    String[] parts = name.replaceFirst("^/+", "").split("/+", strip + 1);
    return parts.length > strip ? parts[strip] : "";
  }

  /** As in tar, a pattern may match any run of whole components. */
  boolean skips(String name) {
    String padded = "/" + name + "/";
    return stripped(name).isEmpty()
        || excludes.stream().anyMatch(pattern -> Glob.matches("*/" + pattern + "/*", padded));
  }
}

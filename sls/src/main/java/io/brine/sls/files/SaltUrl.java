package io.brine.sls.files;

import java.util.List;

/** A {@code salt://path?saltenv=name} address. */
public record SaltUrl(String path, String saltenv) {
  private static final String SCHEME = "salt://";

  public static boolean isSaltUrl(String url) {
    return url.startsWith(SCHEME);
  }

  /** Reads an address; one that names no environment is in the given one. */
  public static SaltUrl parse(String url, String defaultSaltenv) {
    String path = isSaltUrl(url) ? url.substring(SCHEME.length()) : url;
    String saltenv = defaultSaltenv;
    for (String query : List.of("?saltenv=", "?env=")) {
      int at = path.indexOf(query);
      if (at >= 0) {
        saltenv = path.substring(at + query.length());
        path = path.substring(0, at);
      }
    }
    while (path.startsWith("/") || path.startsWith("|")) {
      path = path.substring(1);
    }
    return new SaltUrl(path, saltenv);
  }
}

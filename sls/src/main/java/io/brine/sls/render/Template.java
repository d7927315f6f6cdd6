package io.brine.sls.render;

/**
 * A text to render.
 *
 * @param path below the environment's root, such as {@code web/init.sls}: it names the file in
 *     messages, and gives {@code tpldir} and {@code slspath}
 * @param sls such as {@code web}; empty for what is no SLS, which then follows {@code jinja_env}
 *     instead of {@code jinja_sls_env}
 */
public record Template(String saltenv, String path, String sls, String text) {
  /** A template that is no SLS, such as the source of a managed file or a command line. */
  public static Template of(String saltenv, String path, String text) {
    return new Template(saltenv, path, "", text);
  }
}

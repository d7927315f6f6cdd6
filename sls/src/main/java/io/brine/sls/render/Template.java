package io.brine.sls.render;

import io.brine.sls.value.Dict;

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

  /** The variables that tell a template where it is, such as {@code sls} and {@code tpldir}. */
  public Dict location() {
    String directory = path.substring(0, Math.max(0, path.lastIndexOf('/')));
    return new Dict()
        .put("saltenv", saltenv)
        .put("sls", sls)
        .put("slspath", directory)
        .put("sls_path", directory.replace('/', '_'))
        .put("slsdotpath", directory.replace('/', '.'))
        .put("slscolonpath", directory.replace('/', ':'))
        .put("tplpath", path)
        .put("tplfile", path)
        .put("tpldir", directory.isEmpty() ? "." : directory)
        .put("tpldot", directory.replace('/', '.'))
        .put("proxy", new Dict());
  }
}

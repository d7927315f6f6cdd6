package io.brine.modules.api;

import io.brine.sls.value.Dict;
import org.jspecify.annotations.Nullable;

/** Compiles a host's pillar: locally, or by asking a master. */
public interface PillarSource {
  /**
   * The pillar, with any rendering errors listed under {@code _errors}.
   *
   * @param pillarenv null for every environment
   * @param override a {@code pillar=} argument, for templates to see; the caller merges it in
   */
  Dict compile(Host host, @Nullable String pillarenv, Dict override);
}

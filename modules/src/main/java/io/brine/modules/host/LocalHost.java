package io.brine.modules.host;

import io.brine.modules.api.Host;
import io.brine.modules.grains.GrainLoader;
import io.brine.modules.grains.SystemFiles;
import io.brine.modules.pillar.PillarTree;
import io.brine.modules.state.MasterTops;
import io.brine.sls.value.Dict;

/** Assembles this machine as a {@link Host}. */
public final class LocalHost {
  private LocalHost() {}

  /**
   * A masterless host: this machine's grains, with the config's file and pillar roots. A connected
   * minion replaces the files, the pillar and the events.
   */
  public static Host.Builder builder(MinionConfig config) {
    Dict opts = config.opts();
    return Host.builder(opts)
        .grains(new GrainLoader(config.grainOptions(), SystemFiles.ROOT, opts))
        .pillar(new PillarTree(config::pillarRoots))
        .masterTops(job -> MasterTops.classify(job, config.id()))
        .files(config::fileRoots);
  }
}

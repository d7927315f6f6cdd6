package io.brine.minion.link;

import io.brine.bus.protocol.Protocol;
import io.brine.minion.jobs.SharedFiles;
import io.brine.modules.api.Host;
import io.brine.modules.api.PillarSource;
import io.brine.sls.BrineException;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Json;
import io.brine.sls.value.TaggedJson;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Pillar from a master. The last good one is kept for scheduled jobs to use in an outage. */
public final class RemotePillar implements PillarSource {
  private final Master master;
  private final Path file;
  private final boolean keepOnDisk;
  private @Nullable String lastJson;

  /** The file must be in a directory that only this user can enter. */
  public RemotePillar(Master master, Path file, boolean keepOnDisk) {
    this.master = master;
    this.file = file;
    this.keepOnDisk = keepOnDisk;
    if (!keepOnDisk) {
      SharedFiles.delete(file);
    }
  }

  @Override
  public Dict compile(Host host, Environments environments, Dict override) {
    Environments usual = Environments.of(host.opts());
    boolean own = environments.equals(usual) && override.isEmpty();
    Protocol.PillarQuery query =
        new Protocol.PillarQuery(
            Json.write(host.grains()),
            environments.saltenv(),
            environments.pillarenv(),
            TaggedJson.write(override),
            own);
    try {
      String json = master.call(Protocol.PILLAR, query).json();
      Dict pillar = TaggedJson.parse(json);
      if (own && !pillar.has("_errors")) {
        keep(json, pillar);
      }
      return pillar;
    } catch (MasterAwayException e) {
      return cached()
          .filter(unused -> environments.isLike(usual) && Master.mayWorkOffline())
          .orElseThrow(
              () -> new MasterAwayException("No pillar is to be had. " + e.getMessage(), e));
    }
  }

  /** The last good pillar of the minion's own environments. */
  public synchronized Optional<Dict> cached() {
    try {
      return lastJson == null
          ? SharedFiles.read(file).map(TaggedJson::decode)
          : Optional.of(TaggedJson.parse(lastJson));
    } catch (BrineException damaged) {
      return Optional.empty();
    }
  }

  private synchronized void keep(String json, Dict pillar) {
    try {
      if (keepOnDisk && !json.equals(lastJson)) {
        SharedFiles.write(file, TaggedJson.encode(pillar));
      }
    } catch (BrineException e) {
      LoggerFactory.getLogger(RemotePillar.class)
          .warn("The pillar was not cached: {}", e.getMessage());
    }
    lastJson = json;
  }
}

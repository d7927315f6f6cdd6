package io.brine.minion.link;

import io.brine.bus.protocol.Protocol;
import io.brine.minion.jobs.SharedFiles;
import io.brine.modules.api.Host;
import io.brine.modules.api.PillarSource;
import io.brine.sls.BrineException;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Json;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Pillar from a master. The last good one is kept for scheduled jobs to use in an outage. */
public final class RemotePillar implements PillarSource {
  private final Master master;
  private final Path file;
  private final boolean keepOnDisk;
  private @Nullable String lastJson;
  private volatile boolean usingCache;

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
  public Dict compile(Host host, @Nullable String pillarenv, Dict override) {
    String environment = Objects.requireNonNullElse(pillarenv, "");
    boolean usualEnvironment = environment.equals(host.opts().text("pillarenv", ""));
    boolean own = usualEnvironment && override.isEmpty();
    Protocol.PillarQuery query =
        new Protocol.PillarQuery(
            Json.write(host.grains()),
            host.opts().text("saltenv", ""),
            environment,
            Json.write(override),
            own);
    try {
      String json = master.call(Protocol.PILLAR, query).json();
      Dict pillar = Json.parseDict(json);
      if (own && !pillar.has("_errors")) {
        keep(json, pillar);
      }
      return pillar;
    } catch (MasterAwayException e) {
      return cached()
          .filter(unused -> usualEnvironment && (usingCache || Master.mayWorkOffline()))
          .orElseThrow(
              () -> new MasterAwayException("No pillar is to be had. " + e.getMessage(), e));
    }
  }

  /** Gives the host the cached pillar, if there is one and no master answers. */
  public boolean prime(Host host) {
    usingCache = true;
    try {
      host.refreshPillar();
      return true;
    } catch (BrineException e) {
      return false;
    } finally {
      usingCache = false;
    }
  }

  private synchronized Optional<Dict> cached() {
    return lastJson == null ? SharedFiles.read(file) : Optional.of(Json.parseDict(lastJson));
  }

  private synchronized void keep(String json, Dict pillar) {
    try {
      if (keepOnDisk && !json.equals(lastJson)) {
        SharedFiles.write(file, pillar);
      }
    } catch (BrineException e) {
      LoggerFactory.getLogger(RemotePillar.class)
          .warn("The pillar was not cached: {}", e.getMessage());
    }
    lastJson = json;
  }
}

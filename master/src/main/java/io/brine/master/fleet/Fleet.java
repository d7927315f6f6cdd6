package io.brine.master.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.brine.bus.AvroCodec;
import io.brine.bus.Gzip;
import io.brine.bus.Topics;
import io.brine.master.trust.Sealer;
import io.brine.schemas.Grains;
import io.brine.schemas.SealedPillar;
import io.brine.sls.BrineException;
import io.brine.sls.target.Target;
import io.brine.sls.target.Verdict;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Json;
import io.brine.sls.value.Value;
import io.brine.sls.yaml.KeyPath;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The accepted minions with their grains and pillar, and the targets that match them. Reads never
 * block.
 */
public final class Fleet implements io.brine.worker.engine.Fleet {
  private static final Logger LOG = LoggerFactory.getLogger(Fleet.class);
  private static final int MAX_GRAINS_CHARACTERS = 1 << 20;
  private static final int MAX_PILLAR_BYTES = 64 << 20;
  private static final int MAX_SEALED_BYTES = Topics.MAX_RECORD_BYTES / 2;

  private final FleetTable table;
  private final Sealer sealer;
  private final Dict nodegroups;

  public Fleet(FleetTable table, Sealer sealer, Dict nodegroups) {
    this.table = table;
    this.sealer = sealer;
    this.nodegroups = nodegroups;
  }

  /** Sorted. */
  public List<String> minions() {
    return table.all(Section.ACCEPTED).keySet().stream().filter(this::isAccepted).toList();
  }

  /** When two masters accept and reject a key at once, the rejection wins. */
  public boolean isAccepted(String minion) {
    return table.all(Section.ACCEPTED).containsKey(minion)
        && !table.all(Section.REJECTED).containsKey(minion);
  }

  /** The sorted IDs that a target matches; a malformed one is a {@code BrineException}. */
  @Override
  public List<String> resolve(String expression, String type) {
    return resolve(expression, type, () -> {});
  }

  /** As above; {@code checkpoint} runs before each minion, and may end the search by throwing. */
  List<String> resolve(String expression, String type, Runnable checkpoint) {
    return select(Target.parse(expression, type, nodegroups), Verdict.YES, checkpoint);
  }

  @Override
  public List<String> undecided(String expression, String type) {
    return select(Target.parse(expression, type, nodegroups), Verdict.UNKNOWN, () -> {});
  }

  private List<String> select(Target target, Verdict wanted, Runnable checkpoint) {
    Stream<String> candidates =
        target
            .listedIds()
            .map(ids -> ids.stream().sorted())
            .orElseGet(() -> table.all(Section.ACCEPTED).keySet().stream());
    return candidates
        .filter(
            minion -> {
              checkpoint.run();
              return isAccepted(minion) && judge(target, minion) == wanted;
            })
        .toList();
  }

  @Override
  public String grain(String minion, String path) {
    return KeyPath.find(grains(minion), path)
        .filter(value -> !value.isNone())
        .map(Value::toString)
        .orElse("");
  }

  /** What the minion last sent, or nothing. Shared: copy it before changing it. */
  public Dict grains(String minion) {
    return table.get(Section.GRAINS, minion).orElseGet(Dict::new);
  }

  /** A copy of the last pillar without errors that the minion was given, or nothing. */
  public Dict pillar(String minion) {
    return storedPillar(minion).map(Json::parseDict).orElseGet(Dict::new);
  }

  /** Reads grains that a minion sent. Its ID is that of its certificate, whatever they say. */
  public static Dict parseGrains(String minion, String json) {
    if (json.length() > MAX_GRAINS_CHARACTERS) {
      throw new BrineException(
          "The grains are larger than " + (MAX_GRAINS_CHARACTERS >> 20) + " MB");
    }
    return Json.parseDict(json).put("id", minion);
  }

  public void keepGrains(String minion, Dict grains) {
    if (!grains.equals(grains(minion))) {
      table.write(List.of(Section.GRAINS.put(minion, new Grains(Json.write(grains)))));
    }
  }

  /** A pillar with errors may lack any key, so targets go on using the one before it. */
  public void keepPillar(String minion, Dict pillar) {
    if (pillar.flag("_errors")) {
      return;
    }
    String json = Json.write(pillar);
    boolean outdated =
        table
            .get(Section.PILLAR, minion)
            .filter(stored -> sealer.isOutdated(AvroCodec.bytesOf(stored.getSealed())))
            .isPresent();
    if (!outdated && storedPillar(minion).equals(Optional.of(json))) {
      return;
    }
    byte[] plain = json.getBytes(UTF_8);
    byte[] sealed = sealer.seal(Gzip.compress(plain));
    if (plain.length > MAX_PILLAR_BYTES || sealed.length > MAX_SEALED_BYTES) {
      LOG.warn("The pillar of {} is too large to keep, so no pillar target will match it", minion);
      table.write(List.of(Section.PILLAR.remove(minion)));
    } else {
      table.write(List.of(Section.PILLAR.put(minion, new SealedPillar(ByteBuffer.wrap(sealed)))));
    }
  }

  /** The changes that remove all that is known of a minion but its keys. */
  public static List<Section.Change> forget(String minion) {
    return List.of(
        Section.GRAINS.remove(minion), Section.PILLAR.remove(minion), Section.MINE.remove(minion));
  }

  boolean matches(String expression, String type, String minion) {
    return judge(Target.parse(expression, type, nodegroups), minion) == Verdict.YES;
  }

  private Verdict judge(Target target, String minion) {
    return target.judge(
        minion,
        () -> table.get(Section.GRAINS, minion),
        () -> storedPillar(minion).map(Json::parseDict));
  }

  private Optional<String> storedPillar(String minion) {
    try {
      return table
          .get(Section.PILLAR, minion)
          .map(
              stored ->
                  new String(
                      Gzip.expand(
                          sealer.open(AvroCodec.bytesOf(stored.getSealed())), MAX_PILLAR_BYTES),
                      UTF_8));
    } catch (BrineException e) {
      LOG.warn(
          "The stored pillar of {} is ignored until its next refresh. {}", minion, e.getMessage());
      return Optional.empty();
    }
  }

  /**
   * The minions that call in; empty until presence, which is off by default, has had its first
   * round.
   */
  public Optional<Set<String>> present() {
    return table
        .get(Section.PRESENT, Presence.ANNOUNCED)
        .map(sighting -> Set.copyOf(sighting.getMinions()));
  }
}

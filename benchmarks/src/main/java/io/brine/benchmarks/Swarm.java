package io.brine.benchmarks;

import io.brine.bus.Topics;
import io.brine.bus.protocol.Protocol;
import io.brine.master.trust.QuickVerifier;
import io.brine.sls.value.Bool;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * Measures a real master and broker with a fleet of {@link SimulatedMinions}: {@code Swarm
 * MINIONS}.
 */
public final class Swarm {
  private static final int MINIONS_PER_SHARD = 250;
  private static final int FILES = 3;

  /** Those that docs/performance.md advises. */
  private static final String LARGE_FLEET_FLAGS =
      "-XX:TieredStopAtLevel=4 -XX:CompileThresholdScaling=1 -XX:-UseSerialGC -XX:+UseG1GC -Xmn256m -Xms512m";

  private final Rig rig;
  private final int size;
  private Process master;

  private interface Phase {
    void run() throws IOException, InterruptedException;
  }

  private Swarm(Rig rig, int size) throws IOException {
    this.rig = rig;
    this.size = size;
    rig.write(
        "etc/master.d/swarm.conf",
        "job_shards: " + Math.max(Topics.DEFAULT.shards(), size / MINIONS_PER_SHARD) + "\n");
    rig.write("pillar/top.sls", "base: {'*': [site]}");
    rig.write(
        "pillar/site.sls",
        "name: {{ grains.id }}\n{% for n in range(20) %}key{{ n }}: value\n{% endfor %}");
    for (int file = 0; file < FILES; file++) {
      rig.write("states/file" + file + ".sls", "nothing: test.nop\n".repeat(50));
    }
    master = rig.launchMaster(LARGE_FLEET_FLAGS);
  }

  public static void main(String[] words) throws IOException, InterruptedException {
    Rig.silenceLibraries();
    // The minions take less of the processors that they share with the master.
    QuickVerifier.install();
    int size = Integer.parseInt(words[0]);
    try (Rig rig = new Rig("");
        SimulatedMinions minions = new SimulatedMinions(size, rig.path("keys"), rig.retPort())) {
      new Swarm(rig, size).measure(minions);
    }
  }

  private void measure(SimulatedMinions minions) throws IOException, InterruptedException {
    rig.awaitMaster();
    System.out.printf(
        Locale.ROOT,
        "%d minions%n%-18s %8s %14s %12s %13s%n",
        size,
        "phase",
        "wall s",
        "master CPU s",
        "resident MB",
        "live heap MB");
    phase(
        "enrolment",
        () ->
            minions.all(
                (id, client) -> {
                  client.connect("swarm");
                  client.call(Protocol.GRAINS, new Protocol.Data(grains(id)));
                }));
    minions.listen();
    phase("first ping", this::ping);
    phase("ping", this::ping);
    System.out.println("  bytes fetched by a minion for a ping: " + minions.bytesFetchedEach() / 2);
    phase("1% rollout", () -> ping("-b", "1%"));
    System.out.println(
        "  bytes fetched by a minion for the rollout: " + minions.bytesFetchedEach());
    phase(
        "pillar and files",
        () ->
            minions.all(
                (id, client) -> {
                  client.call(
                      Protocol.PILLAR, new Protocol.PillarQuery(grains(id), "", "", "{}", true));
                  client
                      .call(Protocol.LIST, new Protocol.FileQuery("base", ""))
                      .files()
                      .forEach(file -> client.download("base", file.path(), Path.of("/dev/null")));
                }));
    master.destroyForcibly().waitFor();
    master = rig.launchMaster(LARGE_FLEET_FLAGS);
    phase("restart and ping", this::ping);
  }

  private static String grains(String id) {
    Dict grains = new Dict().put("id", id);
    IntStream.range(0, 60)
        .forEach(number -> grains.put("grain" + number, "a value of an ordinary length " + number));
    return Json.write(grains);
  }

  private void ping(String... options) throws IOException, InterruptedException {
    rig.awaitMaster();
    List<String> words = new ArrayList<>(List.of(options));
    words.addAll(List.of("--static", "-t", "900", "*", "test.ping"));
    if (!(rig.run("brine", words.toArray(String[]::new)) instanceof Dict answers)
        || answers.entries().values().stream().filter(Bool.TRUE::equals).count() != size) {
      throw new IllegalStateException("Not every minion answered");
    }
  }

  private void phase(String name, Phase phase) throws IOException, InterruptedException {
    Duration cpu = Rig.cpuOf(master);
    long began = System.nanoTime();
    phase.run();
    double wall = (System.nanoTime() - began) / 1e9;
    String resident =
        Files.readAllLines(Path.of("/proc/" + master.pid() + "/status")).stream()
            .filter(line -> line.startsWith("VmRSS"))
            .findFirst()
            .orElseThrow();
    System.out.printf(
        Locale.ROOT,
        "%-18s %8.1f %14.1f %12d %13.0f%n",
        name,
        wall,
        Rig.cpuOf(master).minus(cpu).toMillis() / 1000.0,
        Long.parseLong(resident.replaceAll("\\D", "")) / 1024,
        Rig.liveMegabytesOf(master));
  }
}

package io.brine.benchmarks;

import io.brine.sls.value.Dict;
import io.brine.sls.value.Value;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;

/**
 * Shows that a minion does not leak: many scheduled highstates, of which some hang, fail or leave
 * children, and then many failed reconnects. It exits with 1 if the minion has grown since run 100.
 */
public final class Soak {
  private static final int WARM_RUNS = 100;
  private static final double HEAP_TOLERANCE = 1.05;

  /** Pools and connections come and go with the measurement itself. */
  private static final int COUNT_TOLERANCE = 2;

  private static final Duration PATIENCE = Duration.ofMinutes(3);

  /** The minion's idle threads end after this long. */
  private static final Duration SETTLING = Duration.ofSeconds(12);

  private static final String SETTINGS =
      """
      recon_default: 20
      recon_max: 40
      schedule:
        enabled: false
        soak: {function: state.apply, seconds: 0.01, timeout: 2}
      """;

  private static final String STATES =
      """
      config:
        file.managed:
          - name: @ROOT@/app.conf
          - source: salt://app.conf.jinja
          - template: jinja
      work:
        cmd.run:
          - name: sh @ROOT@/work.sh
          - require: [{file: config}]
      """;

  /** Each run adds one byte to the counter, whose size then picks how it behaves. */
  private static final String WORK =
      """
      printf . >> @ROOT@/runs
      case $(( $(wc -c < @ROOT@/runs) % 100 )) in
        50) tail -f @ROOT@/work.sh & tail -f @ROOT@/work.sh ;;
        *1) exit 1 ;;
        *2) sleep 0.01 & sleep 0.01 & wait ;;
        33) sleep 0.1 & ;;
      esac
      """;

  private record Sample(long heap, long threads, long descriptors, long children, long strays) {}

  private final Rig rig;

  private Soak(Rig rig) {
    this.rig = rig;
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    int runs = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 10_000;
    int reconnects = arguments.length > 1 ? Integer.parseInt(arguments[1]) : 1_000;
    boolean level;
    try (Rig rig = new Rig(SETTINGS)) {
      level = new Soak(rig).run(runs, reconnects);
    }
    System.out.println(level ? "level" : "GROWN");
    System.exit(level ? 0 : 1);
  }

  private boolean run(int runs, int reconnects) throws IOException, InterruptedException {
    rig.write("states/top.sls", "base: {'*': [app]}");
    rig.write("states/app.sls", STATES);
    rig.write("states/app.conf.jinja", "{{ grains.id }} {{ pillar.word }}\n");
    rig.write("pillar/top.sls", "base: {'*': [app]}");
    rig.write("pillar/app.sls", "word: soak");
    rig.write("work.sh", WORK);
    rig.write("runs", "");
    Process master = rig.launch("brine-master");
    rig.launch("brine-minion");
    rig.awaitMinion(PATIENCE);
    runUpTo(WARM_RUNS);
    Sample warm = sample();
    runUpTo(runs);
    master.destroyForcibly().waitFor();
    refuse(reconnects);
    rig.launch("brine-master");
    rig.awaitMinion(PATIENCE);
    Sample last = sample();
    return last.children() == 0
        && last.strays() == 0
        && last.threads() <= warm.threads() + COUNT_TOLERANCE
        && last.descriptors() <= warm.descriptors() + COUNT_TOLERANCE
        && last.heap() <= warm.heap() * HEAP_TOLERANCE;
  }

  private void runUpTo(int runs) throws IOException, InterruptedException {
    ask("schedule.enable");
    while (runsSoFar() < runs) {
      long before = runsSoFar();
      Rig.await("the next highstate", PATIENCE, () -> runsSoFar() > before);
    }
    ask("schedule.disable");
    Rig.await("the last highstate", PATIENCE, () -> !ask("saltutil.running").truthy());
  }

  /** Stands in for the dead master on its own port, and hangs up on each attempt. */
  private void refuse(int attempts) throws IOException {
    try (ServerSocket server = Rig.listen(rig.retPort())) {
      server.setSoTimeout((int) PATIENCE.toMillis());
      for (int attempt = 0; attempt < attempts; attempt++) {
        server.accept().close();
      }
    }
    System.out.println("refused " + attempts + " reconnects");
  }

  private Sample sample() throws IOException, InterruptedException {
    ask("status.agent");
    Thread.sleep(SETTLING.toMillis());
    Dict status = (Dict) ask("status.agent", "gc=True");
    Sample sample =
        new Sample(
            number(status.dict("heap"), "used"),
            number(status, "threads"),
            number(status, "descriptors"),
            number(status, "children"),
            strays());
    System.out.println("after " + runsSoFar() + " runs: " + sample);
    return sample;
  }

  /**
   * Commands that have outlived their job and left the minion's tree. Zombies count as children.
   */
  private long strays() {
    String script = rig.path("work.sh").toString();
    return ProcessHandle.allProcesses()
        .filter(process -> process.info().commandLine().orElse("").contains(script))
        .count();
  }

  private Value ask(String... call) throws IOException, InterruptedException {
    Value answer = rig.ask(call);
    if (answer.isNone()) {
      throw new IllegalStateException(List.of(call) + " failed");
    }
    return answer;
  }

  private long runsSoFar() throws IOException {
    return Files.size(rig.path("runs"));
  }

  private static long number(Dict status, String key) {
    return Long.parseLong(status.text(key, ""));
  }
}

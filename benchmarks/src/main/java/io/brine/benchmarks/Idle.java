package io.brine.benchmarks;

import java.io.IOException;
import java.time.Duration;
import java.util.Locale;

/** The share of a core that a master and a minion use when they have nothing to do. */
public final class Idle {
  /** The JIT compilers are still busy with the code of the start for about this long. */
  private static final Duration SETTLING = Duration.ofMinutes(2);

  private static final Duration WATCHED = Duration.ofMinutes(1);

  private Idle() {}

  public static void main(String[] unused) throws IOException, InterruptedException {
    try (Rig rig = new Rig("")) {
      Process master = rig.launch("brine-master");
      Process minion = rig.launch("brine-minion");
      rig.awaitMinion(Duration.ofMinutes(2));
      Thread.sleep(SETTLING.toMillis());
      Duration masterBefore = Rig.cpuOf(master);
      Duration minionBefore = Rig.cpuOf(minion);
      Thread.sleep(WATCHED.toMillis());
      report("master", Rig.cpuOf(master).minus(masterBefore));
      report("minion", Rig.cpuOf(minion).minus(minionBefore));
    }
  }

  private static void report(String daemon, Duration used) {
    System.out.printf(
        Locale.ROOT,
        "idle %s: %.2f%% of a core%n",
        daemon,
        100.0 * used.toMillis() / WATCHED.toMillis());
  }
}

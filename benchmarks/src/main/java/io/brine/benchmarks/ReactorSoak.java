package io.brine.benchmarks;

import io.brine.modules.fs.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;

/**
 * The master's live heap, threads and descriptors before and after many reactions, while a listener
 * of events reads nothing: {@code ReactorSoak [REACTIONS]}. Each reaction is a job on a real
 * minion. It fails only if a reaction is lost or doubled; the levels are for the reader to judge.
 */
public final class ReactorSoak {
  private static final int WARM_UP = 5_000;
  private static final int PER_JOB = 5_000;
  private static final int CLASSES_SHOWN = 15;

  /** The job cache keeps about 70 bytes a job for this long, which is no leak. */
  private static final Duration KEEP_JOBS = Duration.ofSeconds(20);

  /** Otherwise the serial collector leaves gaps, which a histogram counts as live int arrays. */
  private static final String COMPACT_FULLY = "-XX:MarkSweepAlwaysCompactCount=1";

  private record Levels(LiveHeap heap, int threads, int descriptors) {
    @Override
    public String toString() {
      return String.format(
          Locale.ROOT,
          "live heap %.1f MB, %d threads, %d descriptors",
          heap.megabytes(),
          threads,
          descriptors);
    }
  }

  private ReactorSoak() {}

  public static void main(String[] words) throws IOException, InterruptedException {
    int reactions = words.length > 0 ? Integer.parseInt(words[0]) : 100_000;
    try (Rig rig = new Rig("")) {
      rig.write(
          "etc/master.d/soak.conf",
          "keep_jobs_seconds: "
              + KEEP_JOBS.toSeconds()
              + "\nreactor: [{soak: [salt://rule.sls]}]\n");
      rig.write(
          "states/rule.sls",
          "note: {local.file.append: [{tgt: m1}, {arg: ['@ROOT@/done/{{ data.data.n // 1000 }}', '{{ data.data.n }}']}]}");
      rig.write(
          "states/fire.sls",
          "{% for n in range(pillar.first, pillar.last) %}{% do salt['event.send']('soak', {'n': n}) %}{% endfor %}\nsent: test.nop");
      Process master = rig.launchMaster(COMPACT_FULLY);
      rig.launch("brine-minion");
      rig.awaitMinion(Duration.ofMinutes(2));
      Process listener = rig.stalled("brine-run", "state.event");
      react(rig, 0, WARM_UP);
      Levels warm = levels(rig, master);
      System.out.println("warm:  " + warm);
      long began = System.nanoTime();
      react(rig, WARM_UP, WARM_UP + reactions);
      System.out.printf(
          Locale.ROOT, "%d reactions in %.0f s%n", reactions, (System.nanoTime() - began) / 1e9);
      Levels after = levels(rig, master);
      System.out.println(
          "after: " + after + "; the listener is " + (listener.isAlive() ? "attached" : "gone"));
      after.heap().growthSince(warm.heap(), CLASSES_SHOWN).forEach(System.out::println);
    }
  }

  private static void react(Rig rig, int first, int last) throws IOException, InterruptedException {
    for (int from = first; from < last; from += PER_JOB) {
      int to = Math.min(last, from + PER_JOB);
      for (int file = from / 1000; file <= (to - 1) / 1000; file++) {
        if (!Files.exists(rig.path("done/" + file))) {
          rig.write("done/" + file, "");
        }
      }
      rig.ask("-t", "60", "state.apply", "fire", "pillar={first: " + from + ", last: " + to + "}");
      Rig.await(to + " reactions", Duration.ofMinutes(10), () -> done(rig) == to);
    }
  }

  private static long done(Rig rig) throws IOException {
    long lines = 0;
    for (Path file : Trees.children(rig.path("done"))) {
      lines += Files.readAllLines(file).size();
    }
    return lines;
  }

  private static Levels levels(Rig rig, Process master) throws IOException, InterruptedException {
    // Idle pools end their threads after a minute, and the next job expires the job cache.
    Thread.sleep(Duration.ofSeconds(65).toMillis());
    rig.ask("test.ping");
    Path process = Path.of("/proc", Long.toString(master.pid()));
    return new Levels(
        LiveHeap.of(master),
        Trees.children(process.resolve("task")).size(),
        Trees.children(process.resolve("fd")).size());
  }
}

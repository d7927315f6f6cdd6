package io.brine.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.brine.sls.value.Dict;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Workers join, leave and are killed under load. It prints the longest wait that each change
 * caused.
 */
@EnabledIfSystemProperty(named = "brine.slow", matches = "true")
class WorkerLossIT {
  private static final int CLIENTS = 4;
  private static final int KILLS = 3;

  /** Enough jobs that every partition has had one since a change. */
  private static final int JOBS_PER_PHASE = 40;

  private final AtomicInteger sent = new AtomicInteger();
  private final AtomicInteger done = new AtomicInteger();
  private final AtomicLong longestNanos = new AtomicLong();
  private volatile boolean going = true;

  @Test
  void nothingIsLostOrRepeated() throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try (TestKafka kafka = TestKafka.start(1);
        TestCluster cluster = new TestCluster(Wiring.LOOPBACK)) {
      String settings = kafka.masterSettings("admin") + "job_shards: 1\n";
      Node steady = cluster.master("steady", settings).launch().awaitReady();
      Node extra = cluster.master("extra", settings + "roles: [worker, reactor]");
      cluster.minion("web1", List.of(steady)).launch().awaitReady();
      Operator operator = new Operator(steady.fleet());
      Path effects = cluster.outside().path("scratch/effects");
      List<Future<Void>> clients =
          IntStream.range(0, CLIENTS)
              .mapToObj(n -> threads.submit(() -> sendJobs(operator, effects)))
              .toList();
      report("start");

      for (int round = 0; round <= KILLS; round++) {
        extra.launch().awaitReady();
        await().atMost(TestFleet.PATIENCE).until(() -> workersWithPartitions(operator) == 2);
        report("join");
        if (round < KILLS) {
          extra.kill();
        } else {
          extra.process().stop();
        }
        await().atMost(TestFleet.PATIENCE).until(() -> workersWithPartitions(operator) == 1);
        report(round < KILLS ? "SIGKILL" : "SIGTERM");
      }

      going = false;
      for (Future<Void> client : clients) {
        client.get();
      }
      assertThat(Files.readAllLines(effects)).doesNotHaveDuplicates().hasSize(sent.get());
    } finally {
      threads.shutdownNow();
    }
  }

  private Void sendJobs(Operator operator, Path effects) throws IOException {
    while (going) {
      long start = System.nanoTime();
      Dict request =
          new Dict()
              .put("client", "local")
              .put("tgt", "web1")
              .put("fun", "cmd.run")
              .put("timeout", 60)
              .put("arg", Seq.of(Value.of("echo " + sent.incrementAndGet() + " >> " + effects)));
      assertThat(operator.result(request).text("status", "")).isEqualTo("succeeded");
      longestNanos.accumulateAndGet(System.nanoTime() - start, Math::max);
      done.incrementAndGet();
    }
    return null;
  }

  private void report(String change) {
    int goal = done.get() + JOBS_PER_PHASE;
    await().atMost(TestFleet.PATIENCE).until(() -> done.get() >= goal);
    System.out.printf(
        "After %s the slowest job took %.1f s%n", change, longestNanos.getAndSet(0) / 1e9);
  }

  private static long workersWithPartitions(Operator operator) throws IOException {
    Dict members =
        ((Dict) operator.runner("cluster.status")).dict("groups").dict("worker").dict("members");
    return members.keys().stream()
        .filter(name -> members.dict(name).get("partitions").truthy())
        .count();
  }
}

package io.brine.benchmarks;

import static java.util.Objects.requireNonNull;

import io.brine.bus.AvroCodec;
import io.brine.bus.Bus;
import io.brine.bus.OrderVerifier;
import io.brine.bus.Topic;
import io.brine.bus.Topics;
import io.brine.bus.protocol.MasterClient;
import io.brine.bus.protocol.MasterException;
import io.brine.bus.protocol.MinionKeys;
import io.brine.bus.protocol.Protocol;
import io.brine.schemas.Job;
import io.brine.schemas.Order;
import io.brine.schemas.Report;
import io.brine.schemas.ReportKind;
import io.brine.schemas.SignedOrder;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;

/**
 * Many minions in one JVM. Each has its own key, certificate, TLS context and HTTPS connection, and
 * speaks the real protocol. The minions of a shard share one Kafka consumer and one check of each
 * signature, and all share a pool of threads. They keep no journal, and every job returns True.
 */
final class SimulatedMinions implements AutoCloseable {
  private static final int THREADS = 32;

  /** What one minion does. */
  interface Action {
    void by(String id, MasterClient client);
  }

  private final Map<String, MasterClient> clients = new ConcurrentHashMap<>();
  private final ExecutorService pool = Executors.newFixedThreadPool(THREADS);
  private final List<KafkaConsumer<String, byte[]>> consumers = new ArrayList<>();
  private final AtomicLong fetchedBytes = new AtomicLong();

  SimulatedMinions(int count, Path keys, int port) {
    List<InetSocketAddress> master = List.of(InetSocketAddress.createUnresolved("127.0.0.1", port));
    IntStream.range(0, count)
        .parallel()
        .mapToObj(number -> "host-" + number + ".example.org")
        .forEach(
            id ->
                clients.put(
                    id, new MasterClient(id, MinionKeys.open(keys.resolve(id)), master, "")));
  }

  /** Has every minion do it, and tries again, as a minion would, while the master is away. */
  void all(Action action) {
    clients.entrySet().stream()
        .map(
            minion ->
                CompletableFuture.runAsync(
                    () -> insist(() -> action.by(minion.getKey(), minion.getValue())), pool))
        .toList()
        .forEach(CompletableFuture::join);
  }

  /** Starts one reader for each shard, with the credential of one of its minions. */
  void listen() {
    Topics topics = clients.values().iterator().next().connect("swarm").topics();
    clients.keySet().stream()
        .collect(Collectors.groupingBy(topics::shardOf))
        .forEach(
            (shard, members) -> {
              MasterClient client = requireNonNull(clients.get(members.get(0)));
              Protocol.Session session = client.connect("swarm");
              Bus bus = client.bus(session);
              KafkaConsumer<String, byte[]> consumer =
                  bus.consumer(
                      "swarm-" + shard,
                      Map.of("auto.offset.reset", "latest", "fetch.max.wait.ms", "5000"));
              TopicPartition partition = new TopicPartition(bus.name(Topic.JOBS), shard);
              consumer.assign(List.of(partition));
              consumer.seek(partition, consumer.position(partition));
              consumers.add(consumer);
              new Thread(
                      () ->
                          read(
                              consumer,
                              bus,
                              new OrderVerifier(bus.codec(), session.signingKeys()),
                              members.size()))
                  .start();
            });
  }

  /**
   * What a minion with a consumer of its own would have fetched since the last call, on average.
   */
  long bytesFetchedEach() {
    return fetchedBytes.getAndSet(0) / clients.size();
  }

  private void read(
      KafkaConsumer<String, byte[]> consumer, Bus bus, OrderVerifier verifier, int members) {
    try (consumer) {
      while (true) {
        for (ConsumerRecord<String, byte[]> record : consumer.poll(Duration.ofMinutes(1))) {
          fetchedBytes.addAndGet((long) record.serializedValueSize() * members);
          SignedOrder signed = bus.codec().decode(record.value(), SignedOrder.class);
          if (bus.codec().decode(AvroCodec.bytesOf(signed.getOrder()), Order.class).getBody()
                  instanceof Job job
              && verifier.openFor(job.getMinions().get(0), signed).isPresent()) {
            job.getMinions().forEach(id -> pool.execute(() -> insist(() -> answer(id, job))));
          }
        }
      }
    } catch (WakeupException closed) {
      // The benchmark is over.
    }
  }

  private void answer(String id, Job job) {
    Report report =
        Report.newBuilder()
            .setJid(job.getJid())
            .setKind(ReportKind.RETURNED)
            .setOutput("true")
            .build();
    requireNonNull(clients.get(id))
        .call(
            Protocol.REPORTS,
            new Protocol.Reports(List.of(Protocol.JobReport.of(job.getRoute(), report))));
  }

  private static void insist(Runnable call) {
    for (int attempt = 1; ; attempt++) {
      try {
        call.run();
        return;
      } catch (MasterException away) {
        if (attempt == 600 || Thread.currentThread().isInterrupted()) {
          throw away;
        }
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(250));
      }
    }
  }

  @Override
  public void close() {
    consumers.forEach(KafkaConsumer::wakeup);
    pool.shutdownNow();
  }
}

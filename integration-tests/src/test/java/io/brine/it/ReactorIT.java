package io.brine.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.brine.bus.AvroCodec;
import io.brine.bus.Bus;
import io.brine.bus.Follower;
import io.brine.bus.Topic;
import io.brine.bus.Topics;
import io.brine.master.broker.EmbeddedBroker;
import io.brine.master.config.MasterConfig;
import io.brine.master.trust.Authority;
import io.brine.sls.config.Config;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Json;
import io.brine.sls.value.Seq;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * A real master on a Kafka that outlives it. Dispatch is paused, so that the queue shows exactly
 * what the reactor has requested.
 */
class ReactorIT {
  private static final TestFleet FLEET = new TestFleet();

  private static EmbeddedBroker kafka;
  private static Bus bus;
  private static Producer<String, byte[]> producer;

  @BeforeAll
  static void start() {
    FLEET.file(
        "kafka/master",
        "root_dir: @ROOT@/kafka\ninterface: 127.0.0.1\npublish_port: " + Ports.draw());
    MasterConfig config = MasterConfig.of(Config.load(FLEET.path("kafka"), "master"));
    Authority authority = Authority.open(config.keys().directory());
    kafka =
        EmbeddedBroker.start(
            config, Set.of(), authority.serve(config.network().names()), authority.certificate());
    bus = new Bus(Topics.DEFAULT, AvroCodec.inMemory(), kafka.connection());
    producer = bus.producer("test");
    Dict connection = new Dict();
    kafka.connection().forEach(connection::put);
    FLEET
        .file(
            "states/rule.sls",
            "r:\n  runner.state.orchestrate:\n    - args: [{mods: '{{ tag.split('/')[0] }}.{{ data.n }}'}]\n")
        .master(
            """
            kafka: %s
            minion_kafka: {client.id: no-minion-takes-part}
            reactor_topics: [{topic: alerts, tag: 'alert/{key}'}]
            reactor:
              - burst: salt://rule.sls
              - held: salt://rule.sls
              - alert/disk: salt://rule.sls
              - quiet: [{sls: 'salt://rule.sls', debounce: 5s}]
            """
                .formatted(Json.write(connection)))
        .start();
    FLEET.runner("dispatch.pause").ok();
  }

  @AfterAll
  static void stop() throws IOException {
    FLEET.daemon(TestFleet.MASTER).kill();
    producer.close(Duration.ZERO);
    kafka.close();
    FLEET.close();
  }

  @Test
  void aCrashInABurstLosesAndRepeatsNothing() {
    int count = 1000;
    FLEET.runner("reactor.add", "added", "reactors=salt://rule.sls").ok();
    AtomicInteger commands = new AtomicInteger();
    try (Follower queue =
        Follower.start(bus, "test", List.of(Topic.QUEUE), record -> commands.incrementAndGet())) {
      queue.catchUp(TestFleet.PATIENCE);
      int before = commands.get();
      publish("quiet", 1);
      publish("quiet", 2);
      IntStream.range(0, count).forEach(n -> publish("burst", n));
      await()
          .atMost(TestFleet.PATIENCE)
          .pollInterval(Duration.ofMillis(5))
          .until(() -> commands.get() > before);
      FLEET.daemon(TestFleet.MASTER).kill();
    }
    // The publisher is in doubt, and sends everything again.
    IntStream.range(0, count).forEach(n -> publish("burst", n));
    publish("burst", count);
    publish("added", 1);
    FLEET.launch(TestFleet.MASTER);
    FLEET.awaitReady();

    awaitQueued(
        "burst",
        IntStream.rangeClosed(0, count).mapToObj(n -> "burst." + n).toArray(String[]::new));
    awaitQueued("quiet", "quiet.2");
    awaitQueued("added", "added.1");
  }

  @Test
  void reactsToATopicThatIsCreatedLater() throws Exception {
    try (Admin admin = bus.admin("test")) {
      admin.createTopics(List.of(new NewTopic("alerts", 6, (short) 1))).all().get();
    }
    Bus.acknowledged(
        producer.send(new ProducerRecord<>("alerts", "disk", "{\"n\": 7}".getBytes(UTF_8))));
    awaitQueued("alert", "alert.7");
  }

  @Test
  void eventsWaitInKafkaWhileTheQueueIsFull() {
    publish("held", 1);
    awaitQueued("held", "held.1");
    FLEET.runner("dispatch.set_config", "max_queued=1").ok();
    await()
        .atMost(TestFleet.PATIENCE)
        .until(() -> FLEET.daemon(TestFleet.MASTER).err().contains("nearly full"));
    publish("held", 2);
    await()
        .during(Duration.ofSeconds(2))
        .atMost(TestFleet.PATIENCE)
        .until(() -> queued("held").size() == 1);
    FLEET.runner("dispatch.set_config", "max_queued=100000").ok();
    awaitQueued("held", "held.1", "held.2");
  }

  private static void publish(String tag, int number) {
    String event =
        Json.write(
            new Dict()
                .put("tag", tag)
                .put("data", new Dict().put("n", number))
                .put("event_id", tag + number));
    Future<?> unused =
        producer.send(new ProducerRecord<>(bus.name(Topic.INBOX), tag, event.getBytes(UTF_8)));
  }

  private static void awaitQueued(String tag, String... expected) {
    await()
        .atMost(TestFleet.PATIENCE)
        .pollInterval(Duration.ofMillis(500))
        .untilAsserted(() -> assertThat(queued(tag)).containsExactlyInAnyOrder(expected));
  }

  private static List<String> queued(String tag) {
    Seq waiting = (Seq) FLEET.runner("dispatch.list", "sls=" + tag + ".*").ok().json();
    return waiting.items().stream().map(run -> ((Dict) run).text("sls", "")).toList();
  }
}

package io.brine.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.bus.AvroCodec;
import io.brine.master.trust.Authority;
import io.brine.sls.value.Dict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Masters that share nothing but their keys and a Kafka that none of them runs. */
class OutsideClusterIT {
  @TempDir Path directory;

  @Test
  void oneMasterServesWhatAnotherWorksOnAndNeedsNoDisk() throws Exception {
    int port = TestFleet.freePort();
    KafkaRaftServer kafka = startKafka(port);
    String shared =
        "kafka: {bootstrap.servers: '127.0.0.1:%d'}\ntopic_prefix: test-\njob_shards: 2\n"
            .formatted(port);
    try (TestFleet front = new TestFleet().master(shared + "roles: [api]");
        TestFleet back = new TestFleet().master(shared + "roles: [worker]")) {
      shareKeys(front, back);
      back.launch(TestFleet.MASTER);
      front.minion("web1", "grains: {role: web}").start();
      Dict jobs = front.runner("jobs.list_jobs").ok().dict();

      assertThat(front.daemon(TestFleet.MASTER).stop().exit()).isZero();
      Files.move(front.path("hosts/master/var"), front.path("scratch/wiped"));
      front.master(shared + "roles: [api]\nauto_accept: false").launch(TestFleet.MASTER);
      front.awaitReady("web1");
      assertThat(front.cli("-t", "60", "-G", "role:web", "test.echo", "hi").ok().dict())
          .isEqualTo(new Dict().put("web1", "hi"));
      assertThat(front.runner("jobs.list_jobs").ok().dict().keys()).containsAll(jobs.keys());

      back.daemon(TestFleet.MASTER).kill();
      Finished resized =
          back.master(shared + "roles: [worker]\npartitions: 8").launch(TestFleet.MASTER).finish();
      assertThat(resized.exit()).isEqualTo(1);
      assertThat(resized.err()).contains("has 4 partitions, but this master expects 8");
    } finally {
      kafka.shutdown();
      kafka.awaitShutdown();
    }
  }

  private static void shareKeys(TestFleet from, TestFleet to) throws IOException {
    String keys = "hosts/master/etc/brine/pki/master/";
    Authority authority = Authority.open(from.path(keys));
    authority.sealer();
    authority.signer(AvroCodec.inMemory());
    for (String name : List.of("authority.pem", "signing.key", "sealing.key")) {
      to.file(keys + name, Files.readString(from.path(keys + name)));
    }
  }

  private KafkaRaftServer startKafka(int port) throws Exception {
    int controller = TestFleet.freePort();
    Properties settings = new Properties();
    settings.load(
        new java.io.StringReader(
            """
        process.roles=broker,controller
        node.id=1
        listeners=PLAINTEXT://127.0.0.1:%d,CONTROLLER://127.0.0.1:%d
        controller.listener.names=CONTROLLER
        controller.quorum.voters=1@127.0.0.1:%d
        offsets.topic.replication.factor=1
        offsets.topic.num.partitions=1
        transaction.state.log.replication.factor=1
        transaction.state.log.min.isr=1
        transaction.state.log.num.partitions=1
        group.initial.rebalance.delay.ms=0
        log.cleaner.dedupe.buffer.size=4194304
        """
                .formatted(port, controller, controller)));
    settings.put("log.dirs", directory.toString());
    new Formatter()
        .setNodeId(1)
        .setClusterId(Uuid.randomUuid().toString())
        .addDirectory(directory.toString())
        .setMetadataLogDirectory(directory.toString())
        .setControllerListenerName("CONTROLLER")
        .run();
    KafkaRaftServer server =
        new KafkaRaftServer(KafkaConfig.fromProps(settings, false), Time.SYSTEM);
    server.startup();
    return server;
  }
}

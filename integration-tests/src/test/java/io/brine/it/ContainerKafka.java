package io.brine.it;

import java.util.Map;
import java.util.Optional;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.Network;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.kafka.KafkaContainer;

/** One broker without authentication, and Confluent's Schema Registry. It needs Docker. */
final class ContainerKafka implements TestKafka {
  private static final int REGISTRY_PORT = 8081;

  private final Network network = Network.newNetwork();
  private final KafkaContainer kafka =
      new KafkaContainer("apache/kafka:4.0.0").withNetwork(network).withListener("kafka:19092");
  private final GenericContainer<?> registry =
      new GenericContainer<>("confluentinc/cp-schema-registry:8.0.0")
          .withNetwork(network)
          .withExposedPorts(REGISTRY_PORT)
          .withEnv("SCHEMA_REGISTRY_HOST_NAME", "registry")
          .withEnv("SCHEMA_REGISTRY_LISTENERS", "http://0.0.0.0:" + REGISTRY_PORT)
          .withEnv("SCHEMA_REGISTRY_KAFKASTORE_BOOTSTRAP_SERVERS", "PLAINTEXT://kafka:19092")
          .waitingFor(Wait.forHttp("/subjects"));

  ContainerKafka() {
    kafka.start();
    registry.start();
  }

  @Override
  public Map<String, String> connection(String user) {
    return Map.of("bootstrap.servers", kafka.getBootstrapServers());
  }

  @Override
  public boolean isSecured() {
    return false;
  }

  @Override
  public Optional<String> registry() {
    return Optional.of(
        "http://" + registry.getHost() + ":" + registry.getMappedPort(REGISTRY_PORT));
  }

  @Override
  public void close() {
    registry.stop();
    kafka.stop();
    network.close();
  }
}

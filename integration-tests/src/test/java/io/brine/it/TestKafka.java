package io.brine.it;

import io.brine.sls.value.Dict;
import io.brine.sls.value.Json;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** An outside Kafka cluster: local processes, or containers under {@code -Pcontainers}. */
interface TestKafka extends AutoCloseable {
  static TestKafka start(int brokers) {
    return Boolean.getBoolean("brine.containers")
        ? new ContainerKafka()
        : new LocalKafka(brokers, Wiring.LOOPBACK).awaitReady();
  }

  /** The client properties of a user; {@code admin} may do anything, and others nothing yet. */
  Map<String, String> connection(String user);

  /** Whether clients log in and ACLs apply. */
  boolean isSecured();

  /** Empty if the masters are to serve their own. */
  Optional<String> registry();

  /** The settings that put a master on this cluster. */
  default String masterSettings(String user) {
    Dict kafka = new Dict();
    connection(user).forEach(kafka::put);
    return "kafka: "
        + Json.write(kafka)
        + "\n"
        + registry().map(url -> "schema_registry: '" + url + "'\n").orElse("");
  }

  @Override
  void close() throws IOException;
}

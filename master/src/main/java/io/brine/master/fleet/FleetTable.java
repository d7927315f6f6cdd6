package io.brine.master.fleet;

import static java.util.Objects.requireNonNull;

import io.brine.bus.Bus;
import io.brine.bus.Follower;
import io.brine.bus.Topic;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.RecordMetadata;

/**
 * The {@code fleet} topic in memory. It changes only by reading the topic, so all masters agree.
 */
public final class FleetTable implements AutoCloseable {
  private static final Duration LOAD_TIMEOUT = Duration.ofMinutes(5);

  private record Rows(Section<?, ?> section, Map<String, Object> byId) {}

  private final Bus bus;
  private final Producer<String, byte[]> producer;
  private final Map<String, Rows> sections = new HashMap<>();
  private final Follower follower;

  /** Reads the topic to its end. */
  public FleetTable(Bus bus, Producer<String, byte[]> producer) {
    this.bus = bus;
    this.producer = producer;
    Section.ALL.forEach(
        section -> sections.put(section.name(), new Rows(section, new ConcurrentSkipListMap<>())));
    this.follower = Follower.start(bus, "brine-fleet", List.of(Topic.FLEET), this::apply);
    follower.catchUp(LOAD_TIMEOUT);
  }

  /** A live view, sorted by name. Do not change its values. */
  @SuppressWarnings("unchecked") // Only the section's own reader fills the map.
  public <V> Map<String, V> all(Section<?, V> section) {
    return Collections.unmodifiableMap(
        (Map<String, V>) requireNonNull(sections.get(section.name())).byId());
  }

  public <V> Optional<V> get(Section<?, V> section, String id) {
    return Optional.ofNullable(all(section).get(id));
  }

  /** Returns once the changes are in Kafka and in this view. */
  public void write(List<Section.Change> changes) {
    List<Future<RecordMetadata>> sent =
        changes.stream()
            .map(
                change ->
                    Bus.sendInOrder(
                        producer, bus.record(Topic.FLEET, change.key(), change.value())))
            .toList();
    sent.forEach(record -> follower.awaitRecord(Bus.acknowledged(record), Bus.SEND_TIMEOUT));
  }

  /** Takes in what other masters have written so far. */
  public void catchUp() {
    follower.catchUp(Bus.SEND_TIMEOUT);
  }

  @Override
  public void close() {
    follower.close();
  }

  private void apply(ConsumerRecord<String, byte[]> record) {
    String[] key = record.key().split("/", 2);
    Rows rows = sections.get(key[0]);
    if (rows == null) {
      return; // A newer master's section.
    }
    if (record.value() == null) {
      rows.byId().remove(key[1]);
    } else {
      rows.byId().put(key[1], rows.section().read(bus.codec(), record.value()));
    }
  }
}

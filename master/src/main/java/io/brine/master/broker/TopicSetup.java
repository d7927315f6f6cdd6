package io.brine.master.broker;

import static java.util.Objects.requireNonNull;

import io.brine.bus.Bus;
import io.brine.bus.Topic;
import io.brine.bus.Topics;
import io.brine.master.config.KafkaSettings;
import io.brine.sls.BrineException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;

/** Creates the topics that are missing, and refuses those of another size. */
public final class TopicSetup {
  /** Work may wait this long in a topic, however briefly finished jobs are kept. */
  private static final Duration KEEP_WORK = Duration.ofDays(7);

  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private final Admin admin;
  private final KafkaSettings kafka;
  private final Topics topics;

  private TopicSetup(Admin admin, KafkaSettings kafka) {
    this.admin = admin;
    this.kafka = kafka;
    this.topics = kafka.topics();
  }

  public static void ensure(Bus bus, KafkaSettings kafka) {
    Admin admin = bus.admin("brine-setup");
    try {
      new TopicSetup(admin, kafka).run();
    } catch (ExecutionException e) {
      throw new BrineException(
          "Cannot set up the topics on " + kafka + ": " + requireNonNull(e.getCause()).getMessage(),
          e);
    } catch (TimeoutException e) {
      throw new BrineException(
          "Kafka at " + kafka + " did not answer within " + TIMEOUT.toSeconds() + " seconds", e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BrineException("Interrupted while setting up the topics", e);
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  private void run() throws ExecutionException, InterruptedException, TimeoutException {
    Set<String> names = answer(admin.listTopics().names());
    List<Topic> existing =
        Arrays.stream(Topic.values()).filter(topic -> names.contains(topics.name(topic))).toList();
    checkSizes(existing);
    // On an outside cluster, the settings of a topic that exists are its operator's.
    if (kafka.embedded() && !existing.isEmpty()) {
      answer(
          admin
              .incrementalAlterConfigs(
                  existing.stream()
                      .collect(
                          Collectors.toMap(
                              topic ->
                                  new ConfigResource(ConfigResource.Type.TOPIC, topics.name(topic)),
                              this::changes)))
              .all());
    }
    List<NewTopic> missing =
        Arrays.stream(Topic.values())
            .filter(topic -> !existing.contains(topic))
            .map(this::describe)
            .toList();
    for (Future<Void> created : admin.createTopics(missing).values().values()) {
      try {
        answer(created);
      } catch (ExecutionException e) {
        // Another master may be starting too.
        if (!(e.getCause() instanceof TopicExistsException)) {
          throw e;
        }
      }
    }
  }

  private void checkSizes(List<Topic> existing)
      throws ExecutionException, InterruptedException, TimeoutException {
    Map<String, TopicDescription> found =
        answer(admin.describeTopics(existing.stream().map(topics::name).toList()).allTopicNames());
    for (Topic topic : existing) {
      int actual = requireNonNull(found.get(topics.name(topic))).partitions().size();
      if (actual != topics.partitions(topic)) {
        throw new BrineException(
            "The topic "
                + topics.name(topic)
                + " has "
                + actual
                + " partitions, but this master expects "
                + topics.partitions(topic)
                + "; 'partitions' and 'job_shards' must stay as they were when the topics were created");
      }
    }
  }

  private NewTopic describe(Topic topic) {
    return new NewTopic(topics.name(topic), Optional.of(topics.partitions(topic)), kafka.replicas())
        .configs(settings(topic));
  }

  private Collection<AlterConfigOp> changes(Topic topic) {
    return settings(topic).entrySet().stream()
        .map(
            setting ->
                new AlterConfigOp(
                    new ConfigEntry(setting.getKey(), setting.getValue()),
                    AlterConfigOp.OpType.SET))
        .toList();
  }

  private Map<String, String> settings(Topic topic) {
    Duration history = kafka.keepHistory();
    return topics.settings(
        topic,
        switch (topic) {
          case EVENTS, RETURNS, RUNS, DEAD_LETTERS -> history;
          default -> Collections.max(List.of(history, KEEP_WORK));
        });
  }

  private static <T> T answer(Future<T> future)
      throws ExecutionException, InterruptedException, TimeoutException {
    return future.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
  }
}

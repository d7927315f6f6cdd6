package io.brine.reactor;

import io.brine.sls.BrineException;
import io.brine.sls.SourceException;
import io.brine.sls.config.Config;
import java.time.Duration;
import java.util.List;

/** The reactor's part of the master's configuration. */
public final class ReactorConfig {
  private static final Duration MAX_BUDGET = Duration.ofSeconds(30);

  private final Rules rules;
  private final List<OutsideTopic> topics;
  private final Duration budget;
  private final Duration eventIdWindow;

  private ReactorConfig(Config config) {
    try {
      rules = Rules.of(config.value("reactor"));
    } catch (SourceException e) {
      throw e;
    } catch (BrineException e) {
      throw config.error("reactor", "is wrong: " + e.getMessage());
    }
    try {
      topics = OutsideTopic.allOf(config.value("reactor_topics"));
    } catch (BrineException e) {
      throw config.error("reactor_topics", "is wrong: " + e.getMessage());
    }
    budget = config.duration("reactor_time_budget", Duration.ofSeconds(3));
    if (budget.isZero() || budget.compareTo(MAX_BUDGET) > 0) {
      throw config.error(
          "reactor_time_budget",
          "must be above 0 and at most " + MAX_BUDGET.toSeconds() + " seconds");
    }
    eventIdWindow = config.duration("reactor_event_id_window", Duration.ofHours(1));
  }

  /** A wrong value is a {@link SourceException}. */
  public static ReactorConfig of(Config config) {
    return new ReactorConfig(config);
  }

  public Rules rules() {
    return rules;
  }

  /** How long one file or expression may take for one event. */
  public Duration budget() {
    return budget;
  }

  /** The names in {@code reactor_topics}. */
  public List<String> topicNames() {
    return topics.stream().map(OutsideTopic::name).toList();
  }

  List<OutsideTopic> topics() {
    return topics;
  }

  Duration eventIdWindow() {
    return eventIdWindow;
  }
}

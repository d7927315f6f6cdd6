package io.brine.reactor;

import io.brine.sls.BrineException;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;
import io.brine.sls.yaml.KeyPath;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An entry of {@code reactor_topics}: someone else's topic, whose records become events.
 *
 * @param tag may hold {@code {key}}, {@code {topic}} and {@code {data.FIELD}}
 */
record OutsideTopic(String name, String tag) {
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{([^{}]*)}");
  private static final Pattern TOPIC_NAME = Pattern.compile("[A-Za-z0-9._-]{1,249}");
  private static final String DATA = "data.";

  static List<OutsideTopic> allOf(Value config) {
    if (!config.truthy()) {
      return List.of();
    }
    List<OutsideTopic> topics = new ArrayList<>();
    for (Value item : config instanceof Seq list ? list : Seq.of(config)) {
      OutsideTopic topic = of(item);
      if (topics.stream().anyMatch(other -> other.name().equals(topic.name()))) {
        throw new BrineException("the topic '" + topic.name() + "' is listed twice");
      }
      topics.add(topic);
    }
    return topics;
  }

  private static OutsideTopic of(Value item) {
    if (!(item instanceof Dict entry) || !TOPIC_NAME.matcher(entry.text("topic", "")).matches()) {
      throw new BrineException(item.repr() + " must be like {topic: alerts, tag: 'alerts/{key}'}");
    }
    RuleReader.refuseUnknown(entry, List.of("topic", "tag"));
    String tag = entry.text("tag", "{topic}");
    PLACEHOLDER
        .matcher(tag)
        .results()
        .map(found -> found.group(1))
        .filter(name -> !name.equals("key") && !name.equals("topic") && !name.startsWith(DATA))
        .findFirst()
        .ifPresent(
            name -> {
              throw new BrineException(
                  "a tag may hold {key}, {topic} and {data.FIELD}, but not {" + name + "}");
            });
    return new OutsideTopic(entry.text("topic", ""), tag);
  }

  /** What is missing from a record is left empty. The key is read only if the tag holds it. */
  String tagOf(Supplier<String> key, Dict data) {
    return PLACEHOLDER
        .matcher(tag)
        .replaceAll(found -> Matcher.quoteReplacement(fill(found.group(1), key, data)));
  }

  private String fill(String placeholder, Supplier<String> key, Dict data) {
    if (placeholder.startsWith(DATA)) {
      return KeyPath.find(data, Value.of(placeholder.substring(DATA.length())), ".")
          .filter(value -> !value.isNone())
          .map(Value::toString)
          .orElse("");
    }
    return placeholder.equals("key") ? key.get() : name;
  }
}

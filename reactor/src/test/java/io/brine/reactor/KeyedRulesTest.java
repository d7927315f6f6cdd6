package io.brine.reactor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.brine.schemas.Request;
import io.brine.sls.value.Dict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rules with a key: throttle, debounce, threshold and serial. */
class KeyedRulesTest extends ReactorFixture {
  @Test
  void throttlesEachKeyAndCountsTheRest() {
    start(keyed("when: data.n > 1, throttle: 60s"));
    publish("a1", "a2", "a3", "b4", "a5");
    assertThat(bench.echoes()).containsExactly("2", "4");
    bench.pass(60);
    publish("a6");
    assertThat(bench.echoes()).containsExactly("6");
    assertThat(bench.dataOf(LiveEffects.THROTTLED_TAG))
        .map(data -> data.text("key", "") + data.text("count", ""))
        .containsExactly("a2");
  }

  @Test
  void debouncesToTheLastEvent() {
    start(keyed("debounce: 30s"));
    publish("a1", "b2");
    bench.pass(20);
    publish("a3");
    bench.pass(20);
    assertThat(bench.echoes()).containsExactly("2");
    bench.pass(10);
    assertThat(bench.echoes()).containsExactly("3");
  }

  @Test
  void firesAtAThresholdAndCountsAgain() {
    start(keyed("threshold: {count: 3, within: 60s}"));
    publish("a1");
    bench.pass(50);
    publish("a2", "b3");
    bench.pass(20);
    publish("a4", "a5", "a6", "a7");
    assertThat(bench.echoes()).containsExactly("5");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"threshold: {count: 2, within: 60s} | 2", "throttle: 60s | 1", "debounce: 60s | 2"})
  void aBacklogDecidesAsTheLiveStreamWouldHave(String pace, String fired) {
    start(keyed(pace));
    bench.pass(10);
    publish("a1");
    bench.standStill(120);
    bench.lagSeconds = 115;
    for (int second = 0; second < 10; second++) {
      bench.pass(1);
      bench.publish("other", "{}");
      bench.lagSeconds++;
    }
    publish("a2");
    bench.pass(60);
    assertThat(bench.echoes()).containsExactly(fired);
  }

  @Test
  void aDebounceFiresAfterAnOutageAndASlowClockDelaysNoLaterOne() {
    start(keyed("debounce: 2s"));
    publish("a1");
    bench.standStill(120);
    bench.pass(5);
    assertThat(bench.echoes()).containsExactly("1");
    bench.lagSeconds = 100;
    publish("a2");
    bench.pass(2);
    assertThat(bench.echoes()).containsExactly("2");
  }

  @Test
  void serialReactionsOfOneKeyTakeTurns() {
    start(keyed("serial: true"));
    publish("a1", "b2", "a3");
    List<String> keys = bench.requests().stream().map(Request::getConcurrencyKey).toList();
    assertThat(keys.get(0)).isNotEmpty().isEqualTo(keys.get(2)).isNotEqualTo(keys.get(1));
  }

  @Test
  void aReplayKeepsToTheEventsTimes() {
    start(keyed("debounce: 30s"));
    List<String> found = new ArrayList<>();
    try (DryRun dry =
        new DryRun(
            bench.config.rules(),
            bench.host,
            bench.config.budget(),
            (event, finding) -> found.add(finding.text("arg", "")))) {
      dry.replay(event("go", 1, 0, 0));
      dry.replay(event("go", 2, 29_000, 0));
      dry.replay(event("go", 3, 60_000, 0));
      dry.advanceTo(Instant.ofEpochSecond(89));
      assertThat(found).containsExactly("['2']");
      dry.test("go", new Dict().put("host", "a").put("n", 4));
    }
    assertThat(found).containsExactly("['2']", "['4']");
    assertThat(bench.requests()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      trottle: 5s | Did you mean 'throttle'?
      throttle: 5s, debounce: 5s | exclude each other
      throttle: soon | soon
      debounce: 0 | longer than zero
      threshold: 5 | like {count: 5, within: 60s}
      when: 'a ==' | when
      serial: maybe | True or False
      """)
  void refusesAWrongOption(String options, String reason) {
    assertThatThrownBy(() -> start(keyed(options)))
        .hasMessageContaining("master, line 1")
        .hasMessageContaining("'go'")
        .hasMessageContaining(reason);
  }

  /** Each event is a host's letter and a number. */
  private void publish(String... events) {
    for (String event : events) {
      bench.publish(
          "go", "{\"host\": \"" + event.charAt(0) + "\", \"n\": " + event.substring(1) + "}");
    }
  }

  private static String keyed(String options) {
    return "reactor: [{go: [{sls: DIR/echo.sls, key: data.host, " + options + "}]}]";
  }
}

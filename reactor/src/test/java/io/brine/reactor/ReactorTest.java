package io.brine.reactor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.brine.bus.Topic;
import io.brine.schemas.Cause;
import io.brine.schemas.DeadLetter;
import io.brine.schemas.Event;
import io.brine.schemas.Handover;
import io.brine.schemas.InboxEvent;
import io.brine.schemas.MinionEvent;
import io.brine.schemas.Request;
import io.brine.schemas.Source;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Value;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReactorTest {
  private static final String PLAIN = "reactor: [{'go/*': DIR/echo.sls}]\n";

  @TempDir Path directory;
  private Bench bench;

  @BeforeEach
  void writeRule() {
    rule("echo.sls", echo("{{ data.n }}"));
  }

  @AfterEach
  void stop() {
    if (bench != null) {
      bench.close();
    }
  }

  @Test
  void publishesAnEventAndReactsOnce() {
    start(PLAIN);
    bench.publish("go/a/b", "{\"n\": 1}");
    bench.publish("other", "{}");

    List<Event> events = bench.read(Topic.EVENTS, Event.class);
    assertThat(events).extracting(Event::getTag).containsExactly("go/a/b", "other");
    assertThat(events.get(0).getData())
        .isEqualTo("{\"n\":1,\"_stamp\":\"2026-01-01T00:00:00.000000\"}");
    assertThat(bench.requests())
        .singleElement()
        .extracting(Request::getCause)
        .extracting(Cause::getSource, Cause::getEventId, Cause::getDepth)
        .containsExactly(Source.REACTOR, events.get(0).getId(), 1);
  }

  @Test
  void givesEachReactionItsOwnJobId() {
    rule("echo.sls", "{% for n in range(500) %}\nr{{ n }}: runner.test.arg\n{% endfor %}");
    start(PLAIN);
    bench.publish("go/a", "{}");
    bench.publish("go/a", "{}");
    assertThat(bench.requests()).extracting(Request::getJid).hasSize(1000).doesNotHaveDuplicates();
  }

  @Test
  void readsAvroFromTheInbox() {
    start(PLAIN);
    bench.send(Topic.INBOX, new InboxEvent("go/a", "{\"n\": 7}", ""));
    assertThat(bench.echoes()).containsExactly("7");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      not json | invalid JSON
      [1] | 'tag'
      {"tag": "salt/auth"} | reserved
      {"tag": "go/a", "data": [1]} | must be an object
      {"tag": "go/a", "n": 1} | under 'data'
      {"tag": "go/a", "data": {"id": "web1"}} | claims the ID
      """)
  void deadLettersABadRecordAndGoesOn(String record, String reason) {
    start(PLAIN);
    bench.send("brine.inbox", null, record.getBytes(UTF_8));
    bench.publish("go/a", "{\"n\": 2}");
    assertThat(bench.read(Topic.DEAD_LETTERS, DeadLetter.class))
        .singleElement()
        .extracting(DeadLetter::getReason)
        .asString()
        .contains(reason);
    assertThat(bench.echoes()).containsExactly("2");
  }

  @Test
  void deadLettersWhatIsTooLarge() {
    start(PLAIN);
    bench.publish("go/a", "{\"n\": \"" + "x".repeat(1 << 20) + "\"}");
    assertThat(bench.read(Topic.DEAD_LETTERS, DeadLetter.class).get(0).getReason())
        .contains("too large");
  }

  @Test
  void dropsARepeatedEventIdWithinTheWindow() {
    start(PLAIN + "reactor_event_id_window: 10m");
    byte[] record =
        "{\"tag\": \"go/a\", \"data\": {\"n\": 1}, \"event_id\": \"x\"}".getBytes(UTF_8);
    bench.send("brine.inbox", null, record);
    bench.pass(590);
    bench.send("brine.inbox", null, record);
    assertThat(bench.echoes()).hasSize(1);
    bench.pass(70);
    bench.send("brine.inbox", null, record);
    assertThat(bench.echoes()).hasSize(1);
  }

  @Test
  void dropsWhatAMinionSendsAgain() {
    start(PLAIN);
    for (String sent : List.of("a1", "a2", "b1", "a1", "a2", "a3", "b1")) {
      long sequence = Long.parseLong(sent.substring(1));
      bench.send(
          Topic.MINION_EVENTS,
          new MinionEvent(
              "web1",
              sent.substring(0, 1),
              sequence,
              "go/a",
              "{\"n\": \"" + sent + "\"}",
              cause(0)));
    }
    assertThat(bench.echoes()).containsExactly("a1", "a2", "b1", "a3");
  }

  @Test
  void reactsToAnOutsideTopic() {
    rule("echo.sls", echo("{{ tag }} {{ data.n }}"));
    start(PLAIN + "reactor_topics: [{topic: alerts, tag: 'go/{key}/{data.n}'}]");
    bench.send("alerts", "disk$1", "{\"n\": 3}".getBytes(UTF_8));
    assertThat(bench.echoes()).containsExactly("go/disk$1/3 3");
  }

  @Test
  void findsFilesByGlobAndUrlAndRunsEachOnce() {
    rule("more/b.sls", echo("b"));
    rule("more/a.sls", echo("a"));
    rule("more/.a.sls", echo("hidden"));
    rule("roots/r/c.sls", echo("c"));
    rule("roots/r/deeper/d.sls", echo("d"));
    start(
        "reactor: [{go: [DIR/more/*.sls, 'salt://r/*.sls']}, {'g[a-z]': DIR/more/a.sls}, {'g[0-9]': DIR/echo.sls}]");
    bench.publish("go", "{\"n\": 1}");
    assertThat(bench.echoes()).containsExactly("a", "b", "c");
  }

  @Test
  void takesUpEditsOfFilesAndOfTheMap() {
    rule("map", "- one: " + directory.resolve("echo.sls"));
    start("reactor: DIR/map");
    bench.publish("one", "{\"n\": 1}");
    rule("echo.sls", echo("new {{ data.n }}"));
    rule("map", "- three: " + directory.resolve("echo.sls"));
    bench.publish("one", "{\"n\": 2}");
    bench.publish("three", "{\"n\": 3}");
    rule("map", "- [broken");
    bench.publish("three", "{\"n\": 4}");
    assertThat(bench.echoes()).containsExactly("1", "new 3", "new 4");
  }

  @Test
  void appliesAnOperatorsEdits() {
    start(PLAIN);
    Rules rules = bench.config.rules();
    Value file = Value.of(directory.resolve("echo.sls").toString());
    assertThat(rules.adding("go/*", file)).isEmpty();
    assertThat(rules.deleting("new")).isEmpty();
    rules.apply("go/*", rules.deleting("go/*").orElseThrow());
    rules.apply("new", rules.adding("new", file).orElseThrow());
    bench.publish("go/a", "{\"n\": 1}");
    bench.publish("new", "{\"n\": 2}");
    assertThat(bench.echoes()).containsExactly("2");
    assertThat(rules.list()).containsExactly(new Dict().put("new", file));
  }

  @Test
  void aFaultyRuleFailsAloneAndIsAnnounced() {
    rule("broken.sls", "# one\n# two\n{{ data.missing.deeper }}");
    rule("shape.sls", "\n\nx: {local.cmd.run: [{arg: [ls]}]}");
    rule("refused.sls", "x: {local.cmd.run: [{tgt: a}, {batch: 0}]}");
    rule("slow.sls", "{{ salt['test.hang']() }}");
    start(
        "reactor_time_budget: 1s\nreactor: [{go: [DIR/absent.sls, DIR/broken.sls, DIR/shape.sls, DIR/refused.sls, DIR/slow.sls, DIR/echo.sls]}]");
    bench.publish("go", "{\"n\": 1}");

    assertThat(bench.echoes()).containsExactly("1");
    assertThat(bench.dataOf(Chain.ERROR_TAG))
        .map(
            error ->
                Path.of(error.text("file", "")).getFileName()
                    + ":"
                    + error.text("line", "")
                    + " "
                    + error.text("tag", "")
                    + " "
                    + error.text("error", ""))
        .satisfiesExactly(
            error -> assertThat(error).isEqualTo("absent.sls:0 go no such file"),
            error -> assertThat(error).startsWith("broken.sls:3 go").contains("missing"),
            error -> assertThat(error).startsWith("shape.sls:3 go").contains("'tgt'"),
            error -> assertThat(error).isEqualTo("refused.sls:0 go 'x': batch is wrong"),
            error -> assertThat(error).startsWith("slow.sls").contains("budget"));
  }

  @Test
  void aBrokenRuleOnErrorsDoesNotFeedItself() {
    start("reactor: [{'*': DIR/absent.sls}]");
    bench.publish("go", "{}");
    assertThat(bench.dataOf(Chain.ERROR_TAG)).hasSize(1);
  }

  @Test
  void stopsAChainAtTheDepthLimitAndCanStillRaiseAnAlarm() {
    rule("alarm.sls", echo("alarm"));
    start("reactor: [{go: DIR/echo.sls}, {brine/reactor/error: DIR/alarm.sls}]");
    for (int depth : List.of(Chain.MAX_DEPTH - 1, Chain.MAX_DEPTH, Chain.MAX_DEPTH + 2)) {
      bench.send(Topic.EVENTS, event("go", depth, 0, depth));
    }
    assertThat(bench.echoes()).containsExactly("9", "alarm");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {"- {{ data.n }}", "- 'a {{ data.n }}'", "- \"{{ data.n }}\""})
  void aLineBreakInDataAddsNoReaction(String item) {
    rule("echo.sls", "x:\n  local.test.echo:\n  - tgt: a\n  - arg:\n    " + item + "\n");
    start(PLAIN);
    bench.publish("go/a", "{\"n\": \"1\\nsecond:\\n  runner.test.arg\"}");
    assertThat(bench.echoes()).singleElement().asString().contains("second");
  }

  @Test
  void dataQuotedForAShellArrivesQuoted() {
    rule(
        "echo.sls",
        "x:\n  local.cmd.run:\n  - tgt: a\n  - arg:\n    - {{ ('rm -f -- ' ~ data.n | quote) | json }}\n");
    start(PLAIN);
    bench.publish("go/a", "{\"n\": \"it's: a # b; c\"}");
    assertThat(bench.echoes()).containsExactly("rm -f -- 'it'\"'\"'s: a # b; c'");
  }

  @Test
  void putsRulesOffWhenABatchHasTakenLong() {
    start(PLAIN);
    bench.lateLooks = 2;
    bench.publish("go/a", "{\"n\": 1}");
    assertThat(bench.read(Topic.REACTOR_KEYED, Handover.class)).hasSize(2);
    assertThat(bench.echoes()).containsExactly("1");
  }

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
  void aBacklogRemembersEventIdsByItsOwnTimes() {
    start(PLAIN + "reactor_event_id_window: 1m");
    byte[] record =
        "{\"tag\": \"go/a\", \"data\": {\"n\": 1}, \"event_id\": \"x\"}".getBytes(UTF_8);
    bench.send("brine.inbox", null, record);
    bench.standStill(120);
    bench.lagSeconds = 110;
    bench.send("brine.inbox", null, record);
    assertThat(bench.echoes()).hasSize(1);
    bench.lagSeconds = 10;
    bench.send("brine.inbox", null, record);
    assertThat(bench.echoes()).hasSize(1);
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
  void aFileThatTwoRulesNameRunsOnceWhenTheyArePutOff() {
    rule("second.sls", echo("second"));
    start("reactor: [{go: DIR/echo.sls}, {'g*': [DIR/ech*.sls, DIR/second.sls]}]");
    bench.lateLooks = 4;
    bench.publish("go", "{\"n\": 1}");
    assertThat(bench.echoes()).containsExactlyInAnyOrder("1", "second");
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

  private void start(String masterFile) {
    bench = new Bench(directory, masterFile);
  }

  private void rule(String name, String text) {
    Bench.write(directory.resolve(name), text);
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

  private static String echo(String text) {
    return "echo:\n  local.test.echo:\n    - tgt: web1\n    - arg: ['" + text + "']\n";
  }

  private static Event event(String tag, int number, long time, int depth) {
    return new Event(
        "id" + number,
        tag,
        "{\"host\": \"a\", \"n\": " + number + "}",
        time,
        "",
        false,
        cause(depth));
  }

  private static Cause cause(int depth) {
    return Cause.newBuilder().setDepth(depth).build();
  }
}

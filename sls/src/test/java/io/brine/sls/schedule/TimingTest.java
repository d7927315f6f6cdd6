package io.brine.sls.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.brine.sls.value.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimingTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
  private static final Instant MONDAY_NOON = time("2030-01-07T12:00+01:00");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {'hours': 1, 'minutes': '30'}                    | 01-07T13:30 01-07T15:00 01-07T16:30
      {'days': 1, 'run_on_start': true}                | 01-07T12:00 01-08T12:00 01-09T12:00
      {'cron': '*/20 * * * *'}                         | 01-07T12:20 01-07T12:40 01-07T13:00
      {'cron': '0 3 * * sun'}                          | 01-13T03:00 01-20T03:00 01-27T03:00
      {'cron': '0 3 * * 6-7'}                          | 01-12T03:00 01-13T03:00 01-19T03:00
      {'cron': '0 3 * * 0-1'}                          | 01-13T03:00 01-14T03:00 01-20T03:00
      {'cron': '0 3 9 * 5'}                            | 01-09T03:00 01-11T03:00 01-18T03:00
      {'cron': '0 0 L * *'}                            | 01-31T00:00 02-28T00:00 03-31T00:00
      {'cron': '* * * * * 30'}                         | 01-07T12:00:30 01-07T12:01:30 01-07T12:02:30
      {'cron': '@daily'}                               | 01-08T00:00 01-09T00:00 01-10T00:00
      {'when': '5:00pm'}                               | 01-07T17:00 01-08T17:00 01-09T17:00
      {'when': ['Monday 12am', 'Tuesday 15:00']}       | 01-08T15:00 01-14T00:00 01-15T15:00
      {'when': ['1/9/2030 5pm', 'Jan 8th, 2030 1:00']} | 01-08T01:00 01-09T17:00
      {'when': ['2030-01-08T01:00:00Z', '9 Jan 2030']} | 01-08T02:00 01-09T00:00
      {'once': '2030-02-01T10:00:00'}                  | 02-01T10:00
      {'once': '1.2.2030 10', 'once_fmt': '%d.%m.%Y %H'} | 02-01T10:00
      {'hours': 1, 'until': '2030-01-07 14:30'}        | 01-07T13:00 01-07T14:00
      {'hours': 1, 'after': '2030-03-07 14:30'}        | 03-07T15:00 03-07T16:00 03-07T17:00
      {'hours': 2, 'range': {'start': '8:15am', 'end': '11am'}}  | 01-08T08:15 01-08T10:15 01-09T08:15
      {'hours': 4, 'range': {'start': '10pm', 'end': '3am'}}     | 01-07T22:00 01-08T02:00 01-08T22:00
      {'hours': 1, 'skip_during_range': {'start': '1:30pm', 'end': '3:30pm'}} | 01-07T13:00 01-07T16:00 01-07T17:00
      {'hours': 1, 'skip_explicit': ['2030-01-07T14:00:00']}     | 01-07T13:00 01-07T15:00 01-07T16:00
      {'when': '5pm', 'run_explicit': ['2030-01-07T18:00:00']}   | 01-07T17:00 01-07T18:00 01-08T17:00
      """)
  void runsAtTheTimesThatItNames(String entry, String expected) {
    assertThat(runs(timing(entry, "web1"), MONDAY_NOON, 3))
        .map(due -> due.atZone(BERLIN).toLocalDateTime().toString().substring(5))
        .containsExactly(expected.split(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {}                                       | it needs one of
      {'seconds': 0}                           | longer than zero
      {'seconds': -1}                          | seconds: -1 is not a number
      {'seconds': 5, 'cron': '* * * * *'}      | seconds and cron cannot be used together
      {'cron': '61 * * * *'}                   | cron: '61 * * * *' is not valid
      {'when': 1020}                           | in quotes
      {'when': 'teatime'}                      | when: 'teatime' is not a time
      {'hours': 1, 'range': '9-5'}             | range: it must be a mapping
      {'hours': 1, 'splay': {'start': 5, 'end': 1}} | splay: its end
      """)
  void namesTheEntryAndTheFault(String entry, String fault) {
    assertThatThrownBy(() -> timing(entry, "web1"))
        .hasMessageStartingWith("Schedule 'job': ")
        .hasMessageContaining(fault);
  }

  @Test
  void daylightSavingNeitherSkipsNorDoubles() {
    for (String entry : List.of("{'cron': '30 2 * * *'}", "{'when': '2:30am'}")) {
      Timing timing = timing(entry, "web1");
      assertThat(runs(timing, time("2030-03-30T12:00+01:00"), 2))
          .containsExactly(time("2030-03-31T03:00+02:00"), time("2030-04-01T02:30+02:00"));
      assertThat(runs(timing, time("2030-10-26T12:00+02:00"), 2))
          .containsExactly(time("2030-10-27T02:30+02:00"), time("2030-10-28T02:30+01:00"));
    }
    assertThat(runs(timing("{'cron': '30 * * * *'}", "web1"), time("2030-10-27T02:00+02:00"), 2))
        .containsExactly(time("2030-10-27T02:30+02:00"), time("2030-10-27T02:30+01:00"));
  }

  @Test
  void splayKeepsThePeriod() {
    List<Instant> runs = runs(timing("{'minutes': 1, 'splay': 300}", "web1"), MONDAY_NOON, 50);
    for (int i = 1; i < runs.size(); i++) {
      assertThat(Duration.between(runs.get(i - 1), runs.get(i))).hasMinutes(1);
    }
  }

  @Test
  void splaySpreadsTheFirstRunsOfARange() {
    String entry = "{'hours': 1, 'splay': 3600, 'range': {'start': '8am', 'end': '8:10am'}}";
    List<Instant> firsts =
        IntStream.range(0, 100)
            .mapToObj(n -> runs(timing(entry, "web" + n), MONDAY_NOON, 1).get(0))
            .toList();
    assertThat(firsts)
        .allSatisfy(
            due ->
                assertThat(due)
                    .isBetween(time("2030-01-08T08:00+01:00"), time("2030-01-08T08:10+01:00")));
    assertThat(firsts.stream().map(due -> due.getEpochSecond() / 60).distinct()).hasSize(10);
  }

  @Test
  void oneLateRunStandsForAllThatWereMissed() {
    Instant late = MONDAY_NOON.plus(Duration.ofMinutes(610));
    assertThat(timing("{'hours': 1}", "web1").following(MONDAY_NOON, late).map(Firing::due))
        .contains(late.plus(Duration.ofHours(1)));
    assertThat(
            timing("{'cron': '0 * * * *'}", "web1").following(MONDAY_NOON, late).map(Firing::due))
        .contains(time("2030-01-07T23:00+01:00"));
  }

  private static Timing timing(String entry, String host) {
    return Timing.parse("job", Json.parseDict(entry.replace('\'', '"')), host, BERLIN);
  }

  private static List<Instant> runs(Timing timing, Instant start, int count) {
    return Stream.iterate(
            timing.first(start),
            Optional::isPresent,
            run -> timing.following(run.get().nominal(), run.get().due()))
        .limit(count)
        .map(run -> run.get().due())
        .toList();
  }

  private static Instant time(String text) {
    return OffsetDateTime.parse(text).toInstant();
  }
}

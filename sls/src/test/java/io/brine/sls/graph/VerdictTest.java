package io.brine.sls.graph;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.sls.graph.Outcome.Result;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictTest {
  private static final Map<String, Outcome> OUTCOMES =
      Map.of(
          "same", Outcome.of(Result.TRUE, false),
          "changed", Outcome.of(Result.TRUE, true),
          "pending", Outcome.of(Result.NONE, true),
          "failed", Outcome.of(Result.FALSE, false),
          "failed-changed", Outcome.of(Result.FALSE, true),
          "skipped", Verdict.SKIP_ONCHANGES.outcome());

  @ParameterizedTest
  @CsvSource({
    "REQUIRE, same pending skipped, RUN",
    "REQUIRE, same failed, REQUISITE_FAILED",
    "REQUIRE_ANY, same failed, RUN",
    "REQUIRE_ANY, skipped failed, REQUISITE_FAILED",
    "WATCH, same, RUN",
    "WATCH, same changed, RUN_WATCH_TRIGGERED",
    "WATCH, changed failed, REQUISITE_FAILED",
    "WATCH_ANY, changed failed, RUN_WATCH_TRIGGERED",
    "WATCH_ANY, same failed-changed, RUN",
    "ONCHANGES, same, SKIP_ONCHANGES",
    "ONCHANGES, same pending, RUN",
    "ONCHANGES, changed failed, REQUISITE_FAILED",
    "ONCHANGES_ANY, changed failed, RUN",
    "ONCHANGES_ANY, same failed-changed, REQUISITE_FAILED",
    "ONFAIL, same skipped, SKIP_ONFAIL",
    "ONFAIL, same failed, RUN",
    "ONFAIL_ANY, same pending, RUN",
    "ONFAIL_ALL, same failed, SKIP_ONFAIL",
    "ONFAIL_ALL, failed failed, RUN",
    "PREREQ, same, SKIP_PREREQ",
    "PREREQ, same pending, RUN",
    "PREREQ, failed pending, REQUISITE_FAILED",
    "PREREQUIRED, failed, REQUISITE_FAILED"
  })
  void judgesOneKindOfRequisite(Requisite kind, String outcomes, Verdict expected) {
    assertThat(Verdict.of(Map.of(kind, tally(outcomes)))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "REQUIRE, failed, ONCHANGES, same, REQUISITE_FAILED",
    "WATCH, changed, ONCHANGES, same, SKIP_ONCHANGES",
    "ONFAIL, same, ONCHANGES, changed, SKIP_ONFAIL",
    "ONFAIL, failed, WATCH, changed, RUN_WATCH_TRIGGERED"
  })
  void everyKindMustAgree(
      Requisite one, String ofOne, Requisite other, String ofOther, Verdict expected) {
    assertThat(Verdict.of(Map.of(one, tally(ofOne), other, tally(ofOther)))).isEqualTo(expected);
  }

  private static Tally tally(String outcomes) {
    Tally tally = Tally.EMPTY;
    for (String name : outcomes.split(" ", -1)) {
      tally = tally.plus(OUTCOMES.get(name));
    }
    return tally;
  }
}

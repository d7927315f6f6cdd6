package io.brine.bus;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CommitPaceTest {
  private final CommitPace pace = new CommitPace();

  @Test
  void everyStepOfAChainIsCommittedAtOnce() {
    assertThat(urgentAmong(100, 20)).isEqualTo(100);
  }

  @Test
  void aBurstSharesItsTransactionsUntilItIsOver() {
    assertThat(urgentAmong(1000, 2)).isEqualTo(10);
    assertThat(pace.isUrgent(5000, 5000)).isTrue();
  }

  @Test
  void aBacklogSharesItsTransactions() {
    assertThat(pace.isUrgent(1000, 60_000)).isFalse();
  }

  private long urgentAmong(int inputs, long gapMillis) {
    return LongStream.range(0, inputs)
        .map(number -> 1000 + number * gapMillis)
        .filter(time -> pace.isUrgent(time, time))
        .count();
  }
}

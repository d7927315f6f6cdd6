package io.brine.bus;

import java.util.Arrays;

/**
 * Decides whether a Streams application commits right after an input. Someone may be waiting for a
 * lone, young input. A backlog or a burst gains more from sharing the transactions that Streams
 * commits ten times a second, since each costs as much as several orchestrations.
 *
 * <p>All partitions of an application share one, because they share its transactions.
 */
public final class CommitPace {
  private static final long YOUNG_MILLIS = 80;

  /** More inputs than this within {@link #BURST_MILLIS} are a burst. */
  private static final int BURST_INPUTS = 10;

  private static final long BURST_MILLIS = 150;

  /** When the latest inputs were taken; {@link #oldest} is the next to be replaced. */
  private final long[] taken = new long[BURST_INPUTS];

  private int oldest;

  public CommitPace() {
    Arrays.fill(taken, -BURST_MILLIS);
  }

  /** Counts an input that was written at {@code writtenAt}, and says whether to commit at once. */
  public synchronized boolean isUrgent(long writtenAt, long now) {
    boolean inBurst = Math.abs(now - taken[oldest]) < BURST_MILLIS;
    taken[oldest] = now;
    oldest = (oldest + 1) % BURST_INPUTS;
    return !inBurst && now - writtenAt < YOUNG_MILLIS;
  }
}

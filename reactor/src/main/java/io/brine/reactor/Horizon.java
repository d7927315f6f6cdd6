package io.brine.reactor;

import java.time.InstantSource;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The time up to which the reactor has seen all events, and so up to which entries may expire. It
 * is the present, except while the backlog of an outage or a pause is read.
 *
 * <p>All partitions share one, because an event reaches the partition of its key through others.
 */
final class Horizon {
  /** An event has passed through every topic by this long after it was last read. */
  private static final long TRANSIT_MILLIS = 3_000;

  /** A younger event is part of the live stream. */
  private static final long LIVE_MILLIS = 1_000;

  private static final long SLOT_MILLIS = 100;

  private final InstantSource clock;

  /** By slot of the clock, the time of the oldest event read in it. Empty once caught up. */
  private final NavigableMap<Long, Long> inTransit = new TreeMap<>();

  Horizon(InstantSource clock) {
    this.clock = clock;
  }

  /** Reading begins or goes on, and events of any age may be waiting. */
  synchronized void resumed() {
    hold(0);
  }

  /**
   * As above, unless a backlog is being read, which may be why the reactor seemed to stand still.
   */
  synchronized void stoodStill(long now) {
    if (!isCatchingUp(now)) {
      resumed();
    }
  }

  /** Once the reactor has caught up, an old event only means that its sender's clock is slow. */
  synchronized void read(long eventTime, long readAt) {
    if (readAt - eventTime > LIVE_MILLIS && isCatchingUp(readAt)) {
      hold(eventTime);
    }
  }

  synchronized long at(long now) {
    forgetArrived(now);
    return inTransit.values().stream().reduce(now, Math::min);
  }

  private void hold(long time) {
    inTransit.merge(clock.millis() / SLOT_MILLIS, time, Math::min);
  }

  private boolean isCatchingUp(long now) {
    forgetArrived(now);
    return !inTransit.isEmpty();
  }

  private void forgetArrived(long now) {
    inTransit.headMap((now - TRANSIT_MILLIS) / SLOT_MILLIS).clear();
  }
}

package io.brine.minion.link;

import java.util.concurrent.TimeUnit;

/**
 * An estimate of the master's time . It never expires a job: it only decides whether an order is so
 * new that the broker need not be asked for its revocation.
 */
final class MasterClock {
  private long masterMillis;
  private long wallMillis;
  private long nanos;

  synchronized void set(long masterTime) {
    masterMillis = masterTime;
    wallMillis = System.currentTimeMillis();
    nanos = System.nanoTime();
  }

  /** An order from the future shows that the estimate has fallen behind. */
  synchronized void observe(long masterTime) {
    if (masterTime > now()) {
      set(masterTime);
    }
  }

  /** The monotonic clock stops while a machine is suspended, and the wall clock can be set back. */
  synchronized long now() {
    long elapsed = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanos);
    return masterMillis + Math.max(elapsed, System.currentTimeMillis() - wallMillis);
  }
}

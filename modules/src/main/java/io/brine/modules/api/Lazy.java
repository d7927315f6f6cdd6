package io.brine.modules.api;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is computed at first use, and again after a failure. */
final class Lazy<T> implements Supplier<T> {
  private final Supplier<T> source;
  private final AtomicReference<@Nullable T> value = new AtomicReference<>();

  private final AtomicLong begun = new AtomicLong();
  private final Object publishing = new Object();
  private long published;

  Lazy(Supplier<T> source) {
    this.source = source;
  }

  @Override
  public T get() {
    T known = value.get();
    return known != null ? known : compute();
  }

  private synchronized T compute() {
    T known = value.get();
    return known != null ? known : refresh();
  }

  /** Computes it again. A slow computation does not replace the result of a later one. */
  T refresh() {
    long turn = begun.incrementAndGet();
    T fresh = source.get();
    synchronized (publishing) {
      if (turn > published) {
        published = turn;
        value.set(fresh);
      }
    }
    return fresh;
  }

  void set(T replacement) {
    value.set(replacement);
  }

  /** Sets it unless it is known, without waiting for a computation. */
  void offer(T fallback) {
    value.compareAndSet(null, fallback);
  }
}

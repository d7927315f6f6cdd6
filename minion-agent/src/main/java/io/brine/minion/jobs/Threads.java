package io.brine.minion.jobs;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/** Makes the agent's threads. None of them keeps the JVM alive. */
public final class Threads {
  /** Address space only; deep templates need it, and it is returned when the thread ends. */
  private static final long STACK_BYTES = 16 << 20;

  private static final long IDLE_SECONDS = 5;

  private Threads() {}

  public static Thread start(String name, Runnable work) {
    Thread thread = create(name, work);
    thread.start();
    return thread;
  }

  /** A pool with a thread for each task; its user bounds the tasks. */
  public static ExecutorService pool(String name) {
    return new ThreadPoolExecutor(
        0,
        Integer.MAX_VALUE,
        IDLE_SECONDS,
        TimeUnit.SECONDS,
        new SynchronousQueue<>(),
        work -> create(name, work));
  }

  public static ScheduledThreadPoolExecutor timer(String name) {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(1, work -> create(name, work));
    timer.setRemoveOnCancelPolicy(true);
    return timer;
  }

  /** Wraps one round of repeated work, so that its failure does not end the rounds. */
  public static Runnable surviving(String what, Runnable round) {
    return () -> {
      try {
        round.run();
      } catch (RuntimeException | OutOfMemoryError e) {
        LoggerFactory.getLogger(Threads.class).error("{} failed, and will be tried again", what, e);
      }
    };
  }

  /** Waits for a thread to end, but not for ever. */
  public static void join(Thread thread, Duration limit) {
    try {
      thread.join(limit.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static Thread create(String name, Runnable work) {
    Thread thread = new Thread(null, work, name, STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }
}

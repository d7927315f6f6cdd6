package io.brine.reactor;

import io.brine.bus.BusException;
import io.brine.sls.BrineException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Runs a rule's code on another thread and waits only so long for it. The renderer can stop its own
 * loops, but not a function that a template calls and that blocks.
 */
final class TimeBudget implements AutoCloseable {
  private static final int MAX_THREADS = 64;

  /** Lets the renderer's own limit strike first, since that knows the line. */
  private static final Duration GRACE = Duration.ofMillis(250);

  private final Duration budget;
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0, MAX_THREADS, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), TimeBudget::thread);

  TimeBudget(Duration budget) {
    this.budget = budget;
  }

  <T> T run(Callable<T> work) {
    Future<T> result = submit(work);
    try {
      return result.get(budget.plus(GRACE).toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw new BrineException("it ran past its time budget of " + budget.toMillis() + " ms", e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof BrineException known
          ? known
          : new BrineException(String.valueOf(e.getCause()), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BusException("interrupted while a rule was rendered", e);
    } finally {
      result.cancel(true);
    }
  }

  private <T> Future<T> submit(Callable<T> work) {
    try {
      return threads.submit(work);
    } catch (RejectedExecutionException e) {
      throw new BrineException(
          MAX_THREADS + " renders are past their time budget and have not ended", e);
    }
  }

  private static Thread thread(Runnable work) {
    Thread thread = new Thread(work, "reactor-render");
    thread.setDaemon(true);
    return thread;
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}

package io.brine.sls.python;

import io.brine.sls.BrineException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/**
 * Gives a regular expression the stack that it needs. Java recurses for each repetition of a group
 * such as {@code (.|\n)*}, so an ordinary thread fails on a few thousand characters.
 */
public final class DeepMatch {
  private static final long STACK_BYTES = 64L << 20;

  private DeepMatch() {}

  /** The match may be run twice. */
  public static <T> T run(Supplier<T> match) {
    try {
      return match.get();
    } catch (StackOverflowError e) {
      return onLargeStack(match);
    }
  }

  private static <T> T onLargeStack(Supplier<T> match) {
    FutureTask<T> task = new FutureTask<>(match::get);
    Thread thread = new Thread(null, task, "deep-match", STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
    try {
      return task.get();
    } catch (InterruptedException e) {
      task.cancel(true);
      Thread.currentThread().interrupt();
      throw new BrineException("the regular expression was interrupted", e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof StackOverflowError) {
        throw new BrineException(
            "a group of the regular expression repeats too often; repeat a class such as [\\s\\S] instead");
      }
      throw e.getCause() instanceof RuntimeException fault ? fault : new IllegalStateException(e);
    }
  }
}

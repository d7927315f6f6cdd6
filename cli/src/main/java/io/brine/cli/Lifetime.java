package io.brine.cli;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Runs a service until it ends or a signal comes, and stops it cleanly in either case. */
final class Lifetime {
  /** Shorter than systemd's 90 seconds, after which it would kill the process. */
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(60);

  /** Blocks until a service has stopped. A {@code BrineException} says why it could not go on. */
  interface Waiter {
    void await() throws InterruptedException;
  }

  record Service(Waiter waiter, AutoCloseable stopper) {}

  private final PidFile pidFile;
  private final Terminal terminal;
  private final CompletableFuture<AutoCloseable> started = new CompletableFuture<>();
  private volatile boolean endedByItself;

  Lifetime(PidFile pidFile, Terminal terminal) {
    this.pidFile = pidFile;
    this.terminal = terminal;
  }

  /** Gives the exit code. The stop itself happens as the JVM exits. */
  int run(Supplier<Service> starter) {
    Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "stop"));
    try {
      Service service = starter.get();
      started.complete(service.stopper());
      service.waiter().await();
      return 0;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return 1;
    } finally {
      endedByItself = true;
      started.complete(() -> {});
    }
  }

  private void stop() {
    boolean signalled = !endedByItself;
    boolean clean = false;
    try {
      clean =
          started
              .thenApplyAsync(this::close, work -> new Thread(work, "close").start())
              .get(STOP_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    } catch (ExecutionException | TimeoutException | InterruptedException e) {
      terminal.remark("ERROR: no clean stop within " + STOP_TIMEOUT.toSeconds() + " seconds: " + e);
    }
    if (signalled) {
      // The JVM would exit with 128 plus the signal, which a service manager counts as a failure.
      Runtime.getRuntime().halt(clean ? 0 : 1);
    }
  }

  private boolean close(AutoCloseable service) {
    try (pidFile) {
      service.close();
      return true;
    } catch (Exception e) {
      terminal.remark("ERROR: while stopping: " + e);
      return false;
    }
  }
}

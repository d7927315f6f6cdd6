package io.brine.modules.fs;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;

/** Makes the jobs of one minion take turns to edit a file, so that no edit undoes another. */
public final class PathLock implements AutoCloseable {
  /** Paths share a fixed set of locks, so nothing grows with the number of files. */
  private static final ReentrantLock[] STRIPES =
      Stream.generate(ReentrantLock::new).limit(64).toArray(ReentrantLock[]::new);

  private final ReentrantLock lock;

  private PathLock(ReentrantLock lock) {
    this.lock = lock;
  }

  /** Waits for the turn. The holder must not lock another path, nor run a template or a command. */
  @SuppressWarnings("LockNotBeforeTry") // Released by close().
  public static PathLock acquire(Path path) throws IOException {
    ReentrantLock lock =
        STRIPES[Math.floorMod(HostPaths.canonical(path).hashCode(), STRIPES.length)];
    lock.lock();
    return new PathLock(lock);
  }

  @Override
  public void close() {
    lock.unlock();
  }
}

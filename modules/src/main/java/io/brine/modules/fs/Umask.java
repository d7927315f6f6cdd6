package io.brine.modules.fs;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * The bits that new files and directories lack. Java cannot change the process's umask, so a
 * state's own is kept for its thread and applied as a mode.
 */
public final class Umask {
  private static final int USUAL = 022;
  private static final ThreadLocal<Integer> OF_STATE = new ThreadLocal<>();

  private Umask() {}

  public static <T> T during(int bits, Supplier<T> work) {
    Integer outer = OF_STATE.get();
    OF_STATE.set(bits);
    try {
      return work.get();
    } finally {
      OF_STATE.set(outer);
    }
  }

  static int bits() {
    Integer own = OF_STATE.get();
    return own == null ? OfProcess.BITS : own;
  }

  /**
   * The permissions for something new, of which the system would mask these bits if no state had a
   * umask.
   */
  static Permissions forNew(Permissions wanted, int fullBits) {
    return wanted.mode() == null && OF_STATE.get() != null
        ? wanted.withMode(new Mode(fullBits).masked())
        : wanted;
  }

  private static final class OfProcess {
    static final int BITS = read();

    private static int read() {
      try {
        for (String line :
            Files.readAllLines(Path.of("/proc/self/status"), StandardCharsets.ISO_8859_1)) {
          if (line.startsWith("Umask:")) {
            return Integer.parseInt(line.substring("Umask:".length()).strip(), 8);
          }
        }
        return USUAL;
      } catch (IOException noProcFileSystem) {
        return USUAL;
      }
    }
  }
}

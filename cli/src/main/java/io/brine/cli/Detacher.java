package io.brine.cli;

import io.brine.cli.options.Option;
import io.brine.sls.BrineException;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Does {@code -d}. A JVM cannot fork, so the command runs again in a session of its own, and the
 * first process passes on what the second says until that has started or failed.
 */
final class Detacher {
  /** The first process adds this, to tell the second that it is the daemon. */
  static final Option DETACHED =
      Option.flag("--detached", "Set by -d, for the process that stays.");

  private static final String READY = "brine: started";

  private Detacher() {}

  /** In the second process: lets the first one exit. */
  static void announceStart(Terminal terminal) {
    terminal.print(READY);
  }

  /** In the first process: gives its exit code. */
  static int detach(List<String> words, Terminal terminal) {
    List<String> command = new ArrayList<>();
    // Without setsid, as on macOS, the daemon must at least outlive its terminal.
    boolean hasSetsid =
        Stream.of("/usr/bin/setsid", "/bin/setsid").map(Path::of).anyMatch(Files::isExecutable);
    command.add(hasSetsid ? "setsid" : "nohup");
    command.add(System.getProperty("brine.launcher"));
    command.add(DETACHED.name());
    command.addAll(words);
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectInput(new File("/dev/null")).redirectErrorStream(true);
    try {
      Process daemon = builder.start();
      BufferedReader output = daemon.inputReader(StandardCharsets.UTF_8);
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        if (line.equals(READY)) {
          return 0;
        }
        terminal.remark(line);
      }
      return Math.max(1, daemon.waitFor());
    } catch (IOException e) {
      throw new BrineException("cannot start in the background: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return 1;
    }
  }
}

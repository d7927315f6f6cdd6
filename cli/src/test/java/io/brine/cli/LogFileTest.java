package io.brine.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogFileTest {
  @TempDir Path directory;

  private static void write(LogFile log, String... entries) throws IOException {
    for (String entry : entries) {
      log.write(entry.getBytes(UTF_8));
    }
  }

  @Test
  void keepsFourOldFilesThatOtherUsersCannotRead() throws IOException {
    Path file = directory.resolve("logs/100% (a)");
    try (LogFile log = new LogFile(file, 3)) {
      write(log, "one", "two", "three", "four", "five", "6", "7");
    }
    assertThat(file).hasContent("67");
    assertThat(Path.of(file + ".1")).hasContent("five");
    assertThat(Path.of(file + ".4")).hasContent("two");
    assertThat(Path.of(file + ".5")).doesNotExist();
    assertThat(Files.getPosixFilePermissions(file)).doesNotContain(PosixFilePermission.OTHERS_READ);
  }

  @Test
  void followsAnOutsideRotation() throws IOException {
    Path file = directory.resolve("minion");
    try (LogFile log = new LogFile(file, 100)) {
      write(log, "first");
      Files.move(file, directory.resolve("moved"));
      write(log, "second");
      Files.move(file, directory.resolve("replaced"));
      Files.createFile(file);
      write(log, "third");
    }
    assertThat(directory.resolve("moved")).hasContent("first");
    assertThat(directory.resolve("replaced")).hasContent("second");
    assertThat(file).hasContent("third");
  }

  @Test
  void leavesALinkInPlace() throws IOException {
    Path link = Files.createSymbolicLink(directory.resolve("link"), directory.resolve("target"));
    try (LogFile log = new LogFile(link, 3)) {
      write(log, "one", "two");
    }
    assertThat(link).isSymbolicLink().hasContent("onetwo");
  }
}

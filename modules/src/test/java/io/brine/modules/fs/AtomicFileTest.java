package io.brine.modules.fs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFileTest {
  @TempDir Path directory;

  @Test
  void aFailedWriteLeavesTheOldFileAndNoLitter() throws IOException {
    Path file = Files.writeString(directory.resolve("f"), "old");
    AtomicFile.Writer failing =
        out -> {
          out.write("half".getBytes(UTF_8));
          throw new IOException("No space left on device");
        };

    assertThatThrownBy(() -> AtomicFile.replace(file, failing, Permissions.UNMANAGED))
        .hasMessageContaining("No space");

    assertThat(file).hasContent("old");
    assertThat(Trees.children(directory)).containsExactly(file);
  }

  @Test
  void aSecretIsOutOfReachWhileItIsWritten() throws IOException {
    Path file = Files.writeString(directory.resolve("f"), "public");
    List<String> modes = new ArrayList<>();

    AtomicFile.replace(
        file,
        out -> {
          out.write("secret".getBytes(UTF_8));
          for (Path other : Trees.children(directory)) {
            modes.add(
                other.equals(file) ? Files.readString(file) : FileStat.of(other).mode().toString());
          }
        },
        Permissions.UNMANAGED.withMode(Mode.PRIVATE));

    assertThat(modes).containsExactly("0700", "public");
    assertThat(FileStat.of(file).mode()).isEqualTo(Mode.PRIVATE);
  }

  @Test
  void keepsTheOwnerAndTheSetuidBit() throws IOException {
    assumeTrue(Accounts.currentUser().id() == 0, "only root can give a file away");
    Path file = Files.writeString(directory.resolve("f"), "old");
    Permissions permissions = new Permissions("4321", "4322", new Mode(04750));
    permissions.applyTo(file);

    AtomicFile.write(file, "new".getBytes(UTF_8));

    assertThat(Permissions.of(FileStat.of(file))).isEqualTo(permissions);
  }

  @Test
  void writesThroughALink() throws IOException {
    Path link = Files.createSymbolicLink(directory.resolve("link"), Path.of("real"));

    AtomicFile.write(link, "new".getBytes(UTF_8));

    assertThat(link).isSymbolicLink();
    assertThat(directory.resolve("real")).hasContent("new");
  }

  @Test
  void aNewFileIsPrivateUntilItHasItsMode() throws IOException {
    Path file = directory.resolve("f");
    List<Mode> modes = new ArrayList<>();

    AtomicFile.replace(
        file,
        out -> modes.add(FileStat.of(Trees.children(directory).get(0)).mode()),
        Permissions.UNMANAGED.withMode(new Mode(0640)));

    assertThat(modes).containsExactly(Mode.PRIVATE);
    assertThat(FileStat.of(file).mode()).hasToString("0640");
  }
}

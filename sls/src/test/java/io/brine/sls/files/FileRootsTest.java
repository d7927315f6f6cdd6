package io.brine.sls.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileRootsTest {
  @TempDir Path directory;

  private FileRoots roots;

  @BeforeEach
  void createTree() throws IOException {
    for (String name :
        List.of(
            "one/web/init.sls",
            "one/webapp/a",
            "two/web/init.sls",
            "two/web/b",
            "envs/dev/c",
            "secret",
            "formula/d")) {
      Files.createDirectories(directory.resolve(name).getParent());
      Files.writeString(directory.resolve(name), name);
    }
    Files.createSymbolicLink(directory.resolve("one/linked"), Path.of("../formula"));
    Files.createSymbolicLink(directory.resolve("one/web/loop"), Path.of("."));
    roots =
        new FileRoots(
            Map.of(
                "base",
                List.of(directory.resolve("one"), directory.resolve("two")),
                "__env__",
                List.of(directory.resolve("envs/__env__"))));
  }

  @Test
  void theFirstRootWinsAndListingsJoinAll() {
    assertThat(roots.read("base", "web/init.sls")).contains("one/web/init.sls");
    assertThat(roots.files("base", "web/")).containsExactly("web/b", "web/init.sls");
    assertThat(roots.directories("base", "web")).containsExactly("web", "webapp");
    assertThat(roots.read("dev", "c")).contains("envs/dev/c");
  }

  @Test
  void followsTheOwnersLinks() {
    assertThat(roots.files("base", "linked")).containsExactly("linked/d");
    assertThat(roots.symlinks("base", "linked")).containsEntry("linked", "../formula");
  }

  @Test
  void noRequestLeavesARoot() {
    for (String path :
        List.of(
            "../secret", "web/../../secret", "linked/../secret", directory + "/secret", "web\0")) {
      assertThat(roots.find("base", path)).isEmpty();
    }
    assertThat(roots.find("..", "secret")).isEmpty();
    assertThat(roots.files("base", "../")).isEmpty();
  }

  @Test
  void textThatIsNotUtf8NamesItsLine() throws IOException {
    Files.writeString(directory.resolve("one/old.sls"), "a: 1\nb: é\n", ISO_8859_1);
    assertThatThrownBy(() -> roots.read("base", "old.sls"))
        .hasMessage("old.sls, line 2: is not valid UTF-8");
  }
}

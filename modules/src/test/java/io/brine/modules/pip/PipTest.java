package io.brine.modules.pip;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.modules.admin.StandInHost;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PipTest {
  @Test
  void pipBinNamesTheProgram(@TempDir Path root) throws IOException {
    StandInHost host = new StandInHost(root, "").program("pip3", "echo '[]'");

    host.apply("flask: {pip.installed: [timeout: 5, pip_bin: " + root.resolve("bin/pip3") + "]}");

    assertThat(host.calls("install"))
        .singleElement()
        .asString()
        .endsWith("install --timeout 5 flask");
  }

  @Test
  void aDryRunChecksOutIntoADirectoryThatItRemoves(@TempDir Path root) throws IOException {
    StandInHost host = new StandInHost(root, "").program("pip3", "echo '[]'");
    String sls =
        "app: {pip.installed: [editable: 'git+file:///app#egg=app', pip_bin: %s]}"
            .formatted(root.resolve("bin/pip3"));

    host.apply(sls, "test=True");
    host.apply(sls);

    String dryRun = host.calls("install").get(0);
    assertThat(dryRun).contains("--dry-run --src ");
    assertThat(Path.of(dryRun.replaceFirst(".* --src ", ""))).isAbsolute().doesNotExist();
    assertThat(host.calls("install").get(1)).doesNotContain("--src");
  }
}

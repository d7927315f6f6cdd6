package io.brine.modules.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.brine.sls.value.Bool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MinionConfigTest {
  @TempDir Path directory;

  private MinionConfig load(String text) throws IOException {
    Files.writeString(directory.resolve("minion"), text);
    return MinionConfig.load(directory);
  }

  @Test
  void theIdComesFromTheConfigThenFromItsFile() throws IOException {
    Files.writeString(directory.resolve("minion_id"), "\uFEFFkept\r\n");
    assertThat(load("id: 1234").id()).isEqualTo("1234");
    assertThat(load("").id()).isEqualTo("kept");
    assertThat(load("minion_id_caching: false\nappend_domain: example.test").id())
        .endsWith(".example.test");
  }

  @Test
  void optsHaveDefaultsAndTheUsersOwnKeys() throws IOException {
    MinionConfig config =
        load("id: a\nroot_dir: /srv/x\napp: {port: 1}\nfailhard: 'False'\nfile_root: {}");
    assertThat(config.cacheDirectory()).hasToString("/srv/x/var/cache/brine/minion");
    assertThat(config.opts().text("pki_dir", "")).isEqualTo("/srv/x/etc/brine/pki/minion");
    assertThat(config.opts().get("failhard")).isEqualTo(Bool.FALSE);
    assertThat(config.opts().get("app")).hasToString("{'port': 1}");
    assertThat(config.source().warnings(List.of("app")))
        .singleElement()
        .asString()
        .endsWith("Did you mean 'file_roots'?");
  }

  @Test
  void aWrongTypeNamesItsPlace() {
    assertThatThrownBy(() -> load("id: a\nfailhard: perhaps"))
        .hasMessageEndingWith("minion, line 2: 'failhard' must be True or False, not 'perhaps'");
  }

  @Test
  void modulesAndFunctionsCanBeDisabled() {
    TestHost host = new TestHost(directory, "disable_modules: [cmd, test.echo]");
    assertThat(host.run("cmd.run", "true").value().toString()).contains("disable_modules");
    assertThat(host.call("sys.list_functions", "test.e*", "cmd")).hasToString("['test.exception']");
  }
}

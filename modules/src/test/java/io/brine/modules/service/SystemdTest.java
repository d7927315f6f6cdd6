package io.brine.modules.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.modules.admin.StandInHost;
import io.brine.sls.value.Dict;
import io.brine.sls.value.None;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The systemctl here is a model-written stand-in. */
class SystemdTest {
  private static final String WATCHING =
      """
 conf: test.succeed_with_changes
 web: {service.running: [{enable: true}, {reload: true}, {watch: [{test: conf}]}]}
 """;

  @TempDir Path root;
  private StandInHost host;

  @BeforeEach
  void install() throws IOException {
    host =
        new StandInHost(root, "providers: {service: systemd}\n")
            .program(
                "systemctl",
                """
 case "$*" in
   *LoadState*nosuch) echo not-found;;
   *LoadState*) echo loaded;;
   *ActiveState*) cat active 2>/dev/null || echo inactive;;
   is-enabled*) cat enabled;;
   start*broken) echo 'Job for broken.service failed' >&2; exit 1;;
   start*) echo active > active;;
   enable*) echo enabled > enabled;;
 esac
 """);
  }

  @Test
  void startsAndEnablesOnceThenReloadsOnAChange() throws IOException {
    assertThat(host.apply(WATCHING, "test=True").get("web").get("result")).isEqualTo(None.NONE);
    assertThat(host.calls("start")).isEmpty();
    assertThat(host.apply(WATCHING).get("web").text("comment", ""))
        .isEqualTo("Service web has been enabled, and is running");
    assertThat(host.calls("reload")).isEmpty();
    assertThat(host.apply(WATCHING).get("web").text("comment", "")).isEqualTo("Service reloaded");
    assertThat(host.calls("start")).hasSize(1);
  }

  @Test
  void enablingARunningServiceDoesNotSwallowItsReload() throws IOException {
    Files.writeString(root.resolve("active"), "active\n");
    host.apply(WATCHING);
    assertThat(host.calls("enable")).hasSize(1);
    assertThat(host.calls("reload")).hasSize(1);
  }

  @Test
  void aFailureNamesItsCause() throws IOException {
    Map<String, Dict> results = host.apply("broken: service.running\nnosuch: service.running\n");
    assertThat(results.get("broken").text("comment", "")).contains("Job for broken.service failed");
    assertThat(results.get("nosuch").text("comment", ""))
        .isEqualTo("The named service nosuch is not available");
  }
}

package io.brine.modules.os;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.modules.admin.StandInHost;
import io.brine.sls.value.Dict;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KernelModulesTest {
  @Test
  void loadsAModuleOnceUnderEitherSpelling(@TempDir Path root) throws IOException {
    StandInHost host =
        new StandInHost(root, "")
            .program("lsmod", "echo 'Module Size Used by'; cat loaded 2>/dev/null || true")
            .program("modprobe", "echo 'brine_test 1 0' > loaded");
    assertThat(host.apply("brine-test: kmod.present").get("brine-test").dict("changes"))
        .isEqualTo(new Dict().put("brine-test", "loaded"));
    assertThat(host.apply("brine-test: kmod.present").get("brine-test").flag("changes")).isFalse();
    assertThat(host.calls("modprobe")).containsExactly("modprobe brine-test");
  }
}

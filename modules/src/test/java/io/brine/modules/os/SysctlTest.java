package io.brine.modules.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class SysctlTest {
  @Test
  void readsAllDigitsOfANumber() throws IOException {
    assertThat(Sysctl.get("kernel.pid_max")).matches("\\d{3,}");
  }
}

package io.brine.modules.cron;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CrontabTest {
  private static final String FROM_SALT =
      """
 # my own
 0 0 * * * by-hand
 # Lines below here are managed by Salt, do not edit
 MAILTO=ops
 # Nightly SALT_CRON_IDENTIFIER:backup
 5 3 * * * backup --all  --quiet
 #DISABLED#@daily report
 """;

  @Test
  void readsAndWritesSaltsLayoutUnchanged() {
    Crontab table = new Crontab(FROM_SALT);
    assertThat(table.text()).isEqualTo(FROM_SALT);
    assertThat(table.find("backup", "other"))
        .contains(
            new Crontab.Job("5 3 * * *", "backup --all  --quiet", "backup", "Nightly", false));
    assertThat(table.find("by-hand", "by-hand")).isEmpty();
    assertThat(table.variable("MAILTO")).contains("ops");
  }

  @Test
  void aRandomFieldIsDrawnOnce() {
    CronTime time = new CronTime("random", "3", "*", "*", "*", null);
    String first = time.over("");
    assertThat(first).matches("\\d+ 3 \\* \\* \\*");
    assertThat(time.over(first)).isEqualTo(first);
  }
}

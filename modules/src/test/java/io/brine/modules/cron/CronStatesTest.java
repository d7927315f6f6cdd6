package io.brine.modules.cron;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.modules.admin.StandInHost;
import io.brine.sls.value.Dict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CronStatesTest {
  @Test
  void anIdentifierOfFalseStandsForTheCommand(@TempDir Path root) throws IOException {
    Files.writeString(
        root.resolve("table"),
        """
        # Lines below here are managed by Salt, do not edit
        # SALT_CRON_IDENTIFIER:/bin/first
        * * * * * /bin/first
        # SALT_CRON_IDENTIFIER:False
        * * * * * /bin/second
        """);
    StandInHost host = new StandInHost(root, "").program("crontab", "cat table");

    Map<String, Dict> results =
        host.apply(
            """
        /bin/first: {cron.present: [{identifier: False}]}
        /bin/other: {cron.absent: [{identifier: False}]}
        """,
            "test=True");

    assertThat(results.values())
        .map(result -> result.text("comment", ""))
        .containsExactly("Cron /bin/first already present", "Cron /bin/other already absent");
  }
}

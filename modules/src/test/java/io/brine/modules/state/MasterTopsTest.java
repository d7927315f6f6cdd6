package io.brine.modules.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.modules.admin.StandInHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MasterTopsTest {
  @TempDir Path root;

  private StandInHost host(String config, String script) throws IOException {
    StandInHost host =
        new StandInHost(root, "master_tops: {ext_nodes: classify --site ams}\n" + config)
            .program("classify", script);
    Files.writeString(root.resolve("states/top.sls"), "base: {'*': [common, web]}");
    return host;
  }

  @Test
  void classesFollowThoseOfTheTopFile() throws IOException {
    StandInHost host = host("", "echo 'classes: [db, common]'");

    assertThat(host.call("state.show_top")).hasToString("{'base': ['common', 'web', 'db']}");
    assertThat(host.calls("classify")).containsExactly("classify --site ams test");
  }

  @Test
  void classesMayComeFirstAndAsAMapping() throws IOException {
    StandInHost host = host("master_tops_first: true", "echo 'classes: {db: {port: 1}, web: }'");

    assertThat(host.call("state.show_top")).hasToString("{'base': ['db', 'web', 'common']}");
  }

  @Test
  void aFailingClassifierStopsTheHighstate() throws IOException {
    assertThat(host("", "echo down >&2; exit 1").call("state.apply").toString())
        .contains("ext_nodes", "down");
  }
}

package io.brine.modules.account;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.modules.admin.StandInHost;
import io.brine.sls.value.Dict;
import io.brine.sls.value.None;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Predictions for a user who exists. {@code DebianRootIT} makes real changes. */
class UsersTest {
  private StandInHost host;

  @BeforeEach
  void setUp(@TempDir Path root) throws IOException {
    host =
        new StandInHost(root, "")
            .program(
                "getent",
                """
        case "$*" in
          *passwd*ada) echo ada:x:1000:100::/home/ada:/bin/sh ;;
          *group*100) echo users:x:100: ;;
          *) exit 2 ;;
        esac
        """);
  }

  private Dict predict(String arguments) throws IOException {
    return host.apply("ada: {user.present: [" + arguments + "]}", "test=True").get("ada");
  }

  @Test
  void usergroupLeavesAUserWithoutOneAlone() throws IOException {
    assertThat(predict("{usergroup: True}").text("comment", ""))
        .isEqualTo("User ada is present and up to date");
  }

  @Test
  void anEarlierStateMayMakeThePrimaryGroup() throws IOException {
    Dict result = predict("{gid: staff}, {allow_gid_change: True}");

    assertThat(result.get("result")).isEqualTo(None.NONE);
    assertThat(result.dict("changes").text("gid", "")).isEqualTo("staff");
  }
}

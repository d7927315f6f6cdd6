package io.brine.modules.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.modules.file.Workbench;
import io.brine.modules.fs.Accounts;
import io.brine.sls.value.Dict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SshKeysTest {
  private static final String FILE =
      ", config: $W/ssh/keys, user: " + Accounts.currentUser().name();
  private Workbench bench;
  private String first;
  private String second;

  @BeforeEach
  void setUp(@TempDir Path directory) throws IOException {
    bench = new Workbench(directory);
    first =
        bench.shell("ssh-keygen -qt ed25519 -N '' -C first -f first && cut -d' ' -f2 first.pub");
    second =
        bench.shell("ssh-keygen -qt ed25519 -N '' -C second -f second && cut -d' ' -f2 second.pub");
  }

  @Test
  void keysAreAddedUpdatedAndRemoved() throws IOException {
    bench.converge("ssh_auth.present", "name: '" + first + "', enc: ed25519, comment: me" + FILE);
    bench.converge("ssh_auth.present", "name: any, source: $W/second.pub" + FILE);
    String restricted = "command=\"run ssh-rsa a,b\",no-pty ssh-ed25519 " + first + " two words";

    assertThat(
            bench
                .converge("ssh_auth.present", "name: '" + restricted + "'" + FILE)
                .changes()
                .text(first, ""))
        .isEqualTo("Updated");
    assertThat(bench.read("ssh/keys"))
        .isEqualTo(restricted + "\nssh-ed25519 " + second + " second\n");
    assertThat(List.of(bench.mode("ssh"), bench.mode("ssh/keys"))).containsExactly("0700", "0600");

    bench.converge("ssh_auth.absent", "name: '" + second + "'" + FILE);
    bench.converge("ssh_auth.manage", "name: any, ssh_keys: ['ssh-ed25519 " + second + "']" + FILE);
    assertThat(((Dict) bench.call("ssh.auth_keys", FILE.substring(1))).keys())
        .containsExactly(second);
  }

  @Test
  void badKeysAndSecondLinesAreRefused() {
    assertThat(bench.refusal("ssh_auth.present", "name: 'not*base64'" + FILE))
        .contains("Invalid public ssh key");
    assertThat(
            bench.refusal("ssh_auth.present", "name: '" + first + "', comment: \"a\\nb\"" + FILE))
        .contains("one line");
  }

  @Test
  void openSshFindsTheHashedHost() {
    String host = "name: git.example.test, port: 2222, config: $W/known";
    bench.converge("ssh_known_hosts.present", host + ", enc: ed25519, key: '" + first + "'");
    bench.converge("ssh_known_hosts.present", host + ", enc: ed25519, key: '" + second + "'");
    String fingerprint = bench.shell("ssh-keygen -lf second.pub | cut -d' ' -f2");

    assertThat(bench.shell("ssh-keygen -F '[git.example.test]:2222' -f known"))
        .contains("|1|", second)
        .doesNotContain(first);
    assertThat(
            bench
                .predict("ssh_known_hosts.present", host + ", fingerprint: '" + fingerprint + "'")
                .comment())
        .contains("already exists");
    bench.converge("ssh_known_hosts.absent", host);
  }

  @Test
  void onlyTheLastDirectoryOutsideTheHomeIsPrivate() throws IOException {
    String user = Accounts.currentUser().name();
    bench.shell("mkdir ordinary");

    bench.converge(
        "ssh_auth.present",
        "name: '" + first + "', enc: ed25519, config: $W/all/%u/keys, user: " + user);

    assertThat(bench.mode("all")).isEqualTo(bench.mode("ordinary"));
    assertThat(bench.mode("all/" + user)).isEqualTo("0700");
  }
}

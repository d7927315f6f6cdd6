package io.brine.modules.git;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.modules.file.Workbench;
import io.brine.sls.value.Dict;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitTest {
  private static final String LATEST = "git.latest";
  private static final String CLONE = "name: $W/origin, target: $W/clone";
  private Workbench bench;

  @BeforeEach
  void setUp(@TempDir Path directory) throws IOException {
    bench = new Workbench(directory);
    bench.shell("git init -q -b main origin");
    commit("origin", "one");
  }

  private String commit(String repository, String text) {
    return bench.shell(
        "cd "
            + repository
            + " && echo "
            + text
            + " > f && git add f"
            + " && git -c user.name=t -c user.email=t@example.test commit -qm "
            + text
            + " && git rev-parse HEAD");
  }

  @Test
  void clonesAndThenFollowsTheRemote() throws IOException {
    assertThat(bench.converge(LATEST, CLONE).changes().keys()).containsExactly("new", "revision");
    String second = commit("origin", "two");

    assertThat(bench.converge(LATEST, CLONE).changes().dict("revision").text("new", ""))
        .isEqualTo(second);
    assertThat(bench.read("clone/f")).isEqualTo("two\n");
    assertThat(bench.call("git.current_branch", "cwd: $W/clone")).hasToString("main");
    assertThat(((Dict) bench.call("git.ls_remote", "remote: $W/origin")).text("HEAD", ""))
        .isEqualTo(second);
  }

  @Test
  void movesToATagACommitAndABranch() {
    bench.shell("cd origin && git -c user.name=t -c user.email=t@example.test tag -am v1 v1");
    String second = commit("origin", "two");
    bench.shell("git -C origin checkout -qb next");
    commit("origin", "three");
    bench.shell("git -C origin checkout -q main");

    bench.converge(LATEST, CLONE + ", rev: v1");
    assertThat(bench.shell("cat clone/f")).isEqualTo("one");
    bench.converge(LATEST, CLONE + ", rev: '" + second.substring(0, 10) + "'");
    assertThat(bench.shell("cat clone/f")).isEqualTo("two");
    bench.converge(LATEST, CLONE + ", rev: next, branch: deploy");
    assertThat(bench.shell("cd clone && git rev-parse --abbrev-ref HEAD @{upstream} && cat f"))
        .isEqualTo("deploy\norigin/next\nthree");
    assertThat(bench.refusal(LATEST, CLONE + ", rev: nope")).contains("No revision matching");
  }

  @Test
  void localWorkIsLostOnlyByForce() throws IOException {
    bench.apply(LATEST, CLONE);
    commit("origin", "two");
    bench.write("clone/f", "edited\n");
    assertThat(bench.refusal(LATEST, CLONE)).contains("uncommitted changes");
    commit("clone", "mine");
    assertThat(bench.refusal(LATEST, CLONE)).contains("not a fast-forward");
    assertThat(bench.read("clone/f")).isEqualTo("mine\n");

    assertThat(
            bench.converge(LATEST, CLONE + ", force_reset: true").changes().flag("forced update"))
        .isTrue();
    assertThat(bench.read("clone/f")).isEqualTo("two\n");
  }

  @Test
  void otherFilesAreReplacedOnlyByForce() throws IOException {
    bench.write("clone/precious", "x");

    assertThat(bench.refusal(LATEST, CLONE)).contains("force_clone");
    bench.converge(LATEST, CLONE + ", force_clone: true");

    assertThat(bench.shell("ls clone")).isEqualTo("f");
  }

  @Test
  void shallowClonesAndMirrorsAreUpdated() {
    List<String> kinds =
        List.of(
            "name: 'file://$W/origin', target: $W/shallow, depth: 1",
            "name: $W/origin, target: $W/mirror, mirror: true");
    kinds.forEach(kind -> bench.converge(LATEST, kind));
    String second = commit("origin", "two");

    kinds.forEach(kind -> bench.converge(LATEST, kind));

    assertThat(bench.shell("git -C shallow rev-parse HEAD; git -C mirror rev-parse HEAD").lines())
        .containsExactly(second, second);
  }

  @Test
  void clonedOnlySwitchesBranchesAndConfigIsSetAndUnset() {
    bench.shell("git -C origin branch other");
    bench.converge("git.cloned", CLONE);
    bench.converge("git.cloned", CLONE + ", branch: other");
    bench.converge("git.config_set", "name: my.key, multivar: [a, -b], repo: $W/clone");

    assertThat(bench.call("git.config_get", "key: my.key, cwd: $W/clone, all: true"))
        .hasToString("['a', '-b']");
    assertThat(bench.refusal("git.config_unset", "name: my.key, repo: $W/clone")).contains("'all'");
    bench.converge("git.config_unset", "name: my.*, repo: $W/clone, all: true");
  }
}

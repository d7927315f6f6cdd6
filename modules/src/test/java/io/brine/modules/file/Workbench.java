package io.brine.modules.file;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.modules.api.StateResult;
import io.brine.modules.fs.FileStat;
import io.brine.modules.host.TestHost;
import io.brine.modules.process.Command;
import io.brine.sls.value.Arguments;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Value;
import io.brine.sls.yaml.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A host and a directory to work in. Arguments are YAML, in which {@code $W} is that directory. */
public final class Workbench {
  public final Path work;
  public final TestHost host;

  public Workbench(Path directory, String... config) throws IOException {
    this.work = Files.createDirectories(directory.toRealPath().resolve("work"));
    this.host = new TestHost(directory, config);
  }

  private Dict arguments(String yaml) {
    return (Dict) Yaml.load("{" + yaml.replace("$W", work.toString()) + "}", "arguments");
  }

  public StateResult apply(String state, String yaml) {
    return host.newJob().callState(state, arguments(yaml));
  }

  public StateResult predict(String state, String yaml) {
    return host.newJob().withTest(true).callState(state, arguments(yaml));
  }

  public Value call(String function, String yaml) {
    return host.newJob().call(function, Arguments.ofKeywords(arguments(yaml)));
  }

  /** Checks that the state predicts a change, then makes one, and then has nothing left to do. */
  public StateResult converge(String state, String yaml) {
    StateResult predicted = predict(state, yaml);
    assertThat(predicted.status())
        .as(predicted.comment())
        .isEqualTo(StateResult.Status.WOULD_CHANGE);
    StateResult applied = apply(state, yaml);
    assertThat(applied.status()).as(applied.comment()).isEqualTo(StateResult.Status.SUCCEEDED);
    assertThat(applied.changes().keys()).as(applied.comment()).isNotEmpty();
    for (StateResult settled : List.of(predict(state, yaml), apply(state, yaml))) {
      assertThat(settled.status()).as(settled.comment()).isEqualTo(StateResult.Status.SUCCEEDED);
      assertThat(settled.changes().keys()).as(settled.comment()).isEmpty();
    }
    return applied;
  }

  /** The comment of a state that must fail. */
  public String refusal(String state, String yaml) {
    StateResult result = apply(state, yaml);
    assertThat(result.isFailure()).as(result.comment()).isTrue();
    return result.comment();
  }

  public String shell(String line) {
    return host.newJob().execute(Command.shell(line).cwd(work)).orThrow(line).stdout().strip();
  }

  public Path write(String name, String text) throws IOException {
    Files.createDirectories(work.resolve(name).getParent());
    return Files.writeString(work.resolve(name), text);
  }

  public String read(String name) throws IOException {
    return Files.readString(work.resolve(name));
  }

  public String mode(String name) throws IOException {
    return FileStat.of(work.resolve(name)).mode().toString();
  }
}

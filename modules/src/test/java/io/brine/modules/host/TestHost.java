package io.brine.modules.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.modules.api.CallResult;
import io.brine.modules.api.Host;
import io.brine.modules.api.JobContext;
import io.brine.modules.api.StateResult;
import io.brine.sls.config.CommandLine;
import io.brine.sls.value.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A masterless host in a temporary directory, called as from the command line. */
public final class TestHost {
  private final Host host;

  public TestHost(Path directory, String... config) {
    try {
      Files.createDirectories(directory.resolve("states"));
      Files.writeString(
          directory.resolve("minion"),
          """
          id: web01
          root_dir: %1$s
          file_roots: {base: [%1$s/states]}
          pillar_roots: {base: [%1$s/pillar]}
          """
                  .formatted(directory)
              + String.join("\n", config));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    host = LocalHost.builder(MinionConfig.load(directory)).build();
  }

  public JobContext newJob() {
    return host.newJob("1");
  }

  public CallResult run(String function, String... words) {
    return newJob().run(function, CommandLine.parse(List.of(words)));
  }

  /** The value of a call that must not throw. */
  public Value call(String function, String... words) {
    CallResult result = run(function, words);
    assertThat(result.returned()).as("%s", result.value()).isTrue();
    return result.value();
  }

  public StateResult state(String function, String... words) {
    return newJob().callState(function, CommandLine.parse(List.of(words)).keywords());
  }
}

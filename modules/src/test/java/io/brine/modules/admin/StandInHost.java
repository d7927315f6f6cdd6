package io.brine.modules.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.modules.api.JobContext;
import io.brine.modules.host.LocalHost;
import io.brine.modules.host.MinionConfig;
import io.brine.sls.config.CommandLine;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A host whose administration programs are shell scripts that log their arguments. */
public final class StandInHost {
  private final Path root;
  private final String config;

  public StandInHost(Path root, String config) throws IOException {
    this.root = root;
    this.config = config;
    for (String directory : List.of("bin", "states")) {
      Files.createDirectories(root.resolve(directory));
    }
  }

  /** The script runs in the host's directory, where it can keep its state in files. */
  public StandInHost program(String name, String script) throws IOException {
    Path file =
        Files.writeString(
            root.resolve("bin").resolve(name),
            "#!/bin/sh\ncd '" + root + "'\necho \"" + name + " $*\" >> calls\n" + script);
    assertThat(file.toFile().setExecutable(true)).isTrue();
    return this;
  }

  public List<String> calls(String word) throws IOException {
    return ConfigLines.read(root.resolve("calls")).lines().stream()
        .filter(line -> Tools.fields(line).contains(word))
        .toList();
  }

  /** Each state's result, by ID. */
  public Map<String, Dict> apply(String sls, String... words) throws IOException {
    Files.writeString(root.resolve("states/it.sls"), sls);
    Map<String, Dict> results = new LinkedHashMap<>();
    Value returned =
        call(
            "state.apply", Stream.concat(Stream.of("it"), Stream.of(words)).toArray(String[]::new));
    assertThat(returned).isInstanceOf(Dict.class);
    ((Dict) returned)
        .entries()
        .values()
        .forEach(result -> results.put(((Dict) result).text("__id__", ""), (Dict) result));
    return results;
  }

  public Value call(String function, String... words) throws IOException {
    return newJob().run(function, CommandLine.parse(List.of(words))).value();
  }

  public JobContext newJob() throws IOException {
    Files.writeString(
        root.resolve("minion"),
        "id: test\nfile_client: local\nroot_dir: "
            + root
            + "\nfile_roots: {base: ["
            + root.resolve("states")
            + "]}\n"
            + config);
    JobContext job = LocalHost.builder(MinionConfig.load(root)).build().newJob("1");
    job.processes().environment().set("PATH", root.resolve("bin") + ":/usr/bin:/bin");
    return job;
  }
}

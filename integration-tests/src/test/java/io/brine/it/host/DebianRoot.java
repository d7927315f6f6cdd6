package io.brine.it.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.sls.value.Dict;
import io.brine.sls.value.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/**
 * A throw-away copy of this Debian machine, in mount and PID namespaces of its own. It needs root.
 */
final class DebianRoot implements AutoCloseable {
  static final Path PROJECT = Path.of("..").toAbsolutePath().normalize();
  static final Path FIXTURES = PROJECT.resolve("integration-tests/src/test/resources/debian-root");

  private final Process namespaces;

  DebianRoot(Path work) throws IOException {
    namespaces =
        new ProcessBuilder(
                "unshare",
                "--mount",
                "--pid",
                "--kill-child",
                "sh",
                FIXTURES.resolve("enter.sh").toString(),
                work.toString(),
                PROJECT.toString(),
                System.getProperty("java.home"))
            .redirectErrorStream(true)
            .start();
    BufferedReader output = namespaces.inputReader();
    assertThat(output.readLine()).isEqualTo("ready");
  }

  /** The standard output of a shell line that must succeed. */
  String run(String line) throws IOException, InterruptedException {
    long first = namespaces.children().findFirst().orElseThrow().pid();
    Process process =
        new ProcessBuilder(
                "nsenter",
                "--target",
                Long.toString(first),
                "--mount",
                "--pid",
                "--root",
                "--wd",
                "sh",
                "-ec",
                line)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    process.getOutputStream().close();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as("%s printed %s", line, output).isZero();
    return output;
  }

  /** The IDs of the states that changed, or would. */
  List<String> changedBy(String prefix, String arguments) throws IOException, InterruptedException {
    String output =
        run(
            prefix
                + " '"
                + PROJECT.resolve("bin/brine-call")
                + "' -c /srv/config --local --out=json "
                + arguments);
    return Json.parseDict(output).dict("local").entries().values().stream()
        .map(Dict.class::cast)
        .filter(state -> state.flag("changes"))
        .map(state -> state.text("__id__", ""))
        .toList();
  }

  List<String> apply(String arguments) throws IOException, InterruptedException {
    return changedBy("", "state.apply " + arguments);
  }

  @Override
  public void close() throws IOException, InterruptedException {
    namespaces.getOutputStream().close();
    namespaces.waitFor();
  }
}

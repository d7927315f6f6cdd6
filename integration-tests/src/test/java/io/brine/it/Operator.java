package io.brine.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.brine.sls.config.CommandLine;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Json;
import io.brine.sls.value.None;
import io.brine.sls.value.Value;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * Speaks the operator API of a fleet's master, which spares a test the start of a JVM for each
 * call.
 */
record Operator(TestFleet fleet) {
  /** All the frames that answer a request. */
  List<Dict> request(Dict request) throws IOException {
    Path socket = fleet.path("hosts/master/var/run/brine/operator.sock").toRealPath();
    try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
      Channels.newOutputStream(channel)
          .write(
              (Json.write(request.copy().put("version", 1)) + "\n")
                  .getBytes(StandardCharsets.UTF_8));
      return new BufferedReader(Channels.newReader(channel, StandardCharsets.UTF_8))
          .lines()
          .map(Json::parseDict)
          .toList();
    }
  }

  /** The last frame, which must not be an error. */
  Dict result(Dict request) throws IOException {
    List<Dict> frames = request(request);
    assertThat(frames)
        .as("%s", request)
        .last()
        .matches(frame -> frame.text("type", "").equals("result"));
    return frames.get(frames.size() - 1);
  }

  /** The return of a runner, whose arguments are words as on the command line. */
  Value runner(String function, String... words) throws IOException {
    return result(runnerRequest(function, words)).get("return", None.NONE);
  }

  /** Starts a runner without waiting, and gives its job ID. */
  String submit(String function, String... words) throws IOException {
    return result(runnerRequest(function, words).put("async", true)).text("jid", "");
  }

  Dict status(String jid) throws IOException {
    return (Dict) runner("jobs.status", jid);
  }

  /** Waits for a run, and gives its final status. */
  String ending(String jid) throws IOException {
    return result(runnerRequest("jobs.wait", jid)).text("status", "");
  }

  void awaitReason(String jid, String part) {
    await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100))
        .pollInSameThread()
        .atMost(TestFleet.PATIENCE)
        .until(() -> status(jid).text("reason", "").contains(part));
  }

  /** Kills the master with SIGKILL, and returns when a new one answers. */
  void crashMaster() {
    fleet.daemon(TestFleet.MASTER).kill();
    fleet.launch(TestFleet.MASTER);
    await()
        .atMost(TestFleet.PATIENCE)
        .ignoreExceptionsInstanceOf(IOException.class)
        .until(() -> runner("dispatch.status").truthy());
  }

  /** The lines of a file under {@code scratch}; none if it does not exist. */
  List<String> lines(String name) throws IOException {
    Path file = fleet.path("scratch/" + name);
    return Files.exists(file) ? Files.readAllLines(file) : List.of();
  }

  static Dict runnerRequest(String function, String... words) {
    return new Dict()
        .put("client", "runner")
        .put("fun", function)
        .put("arg", CommandLine.parse(List.of(words)).toSaltList());
  }
}

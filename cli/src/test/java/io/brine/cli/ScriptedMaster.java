package io.brine.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.brine.sls.value.Dict;
import io.brine.sls.value.Json;
import io.brine.sls.yaml.Yaml;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Answers each connection with the next script: one frame a line, in YAML's short form. */
final class ScriptedMaster implements AutoCloseable {
  /** As a line of a script: keeps the connection open. */
  static final String STAY = "stay";

  final List<Dict> requests = new CopyOnWriteArrayList<>();
  private final List<SocketChannel> connections = new CopyOnWriteArrayList<>();
  private final ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);

  /** Writes a configuration that leads to it into the directory. */
  ScriptedMaster(Path directory, String... scripts) throws IOException {
    Files.writeString(directory.resolve("master"), "root_dir: " + directory);
    Path socket =
        Files.createDirectories(directory.resolve("var/run/brine")).resolve("operator.sock");
    Files.deleteIfExists(socket);
    server.bind(UnixDomainSocketAddress.of(socket));
    new Thread(() -> serve(List.of(scripts))).start();
  }

  private void serve(List<String> scripts) {
    try (server) {
      for (String script : scripts) {
        SocketChannel client = server.accept();
        connections.add(client);
        requests.add(
            Json.parseDict(new BufferedReader(Channels.newReader(client, UTF_8)).readLine()));
        for (String line : script.lines().filter(each -> !each.equals(STAY)).toList()) {
          Channels.newOutputStream(client)
              .write((Json.write(Yaml.load(line, "script")) + "\n").getBytes(UTF_8));
        }
        if (!script.strip().endsWith(STAY)) {
          client.close();
        }
      }
    } catch (IOException e) {
      requests.add(new Dict().put("failure", e.toString()));
    }
  }

  @Override
  public void close() throws IOException {
    server.close();
    for (SocketChannel connection : connections) {
      connection.close();
    }
  }
}

package io.brine.modules.python;

import io.brine.modules.host.TestHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A masterless host, and the files of its tree. */
record Tree(Path directory, TestHost host) implements AutoCloseable {
  static Tree in(Path directory, String... config) {
    return new Tree(directory, new TestHost(directory, config));
  }

  Tree file(String path, String text) throws IOException {
    Path file = directory.resolve("states").resolve(path);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
    return this;
  }

  TestHost synced() {
    host.call("saltutil.sync_all");
    return host;
  }

  @Override
  public void close() {
    host.newJob().host().python().reload();
  }
}

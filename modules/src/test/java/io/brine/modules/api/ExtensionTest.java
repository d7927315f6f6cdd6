package io.brine.modules.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.modules.host.TestHost;
import io.brine.sls.value.Value;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds the example module as a third party would, and uses it. */
class ExtensionTest {
  private static final Path EXAMPLE = Path.of("../examples/module-jar/src/main");

  @TempDir Path directory;

  private static void tool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }

  private static String locationOf(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation().getPath();
  }

  private void pack(String name, Path classes, Path resources) throws IOException {
    Path jar = Files.createDirectories(directory.resolve("modules")).resolve(name);
    tool(
        "jar",
        "--create",
        "--file",
        jar.toString(),
        "-C",
        classes.toString(),
        ".",
        "-C",
        resources.toString(),
        ".");
  }

  @Test
  void aJarAddsFunctionsAndStatesEvenBesideABrokenOne() throws IOException {
    Path classes = directory.resolve("classes");
    String classPath =
        String.join(
            File.pathSeparator,
            locationOf(Host.class),
            locationOf(Value.class),
            locationOf(Nullable.class));
    tool(
        "javac",
        "-parameters",
        "-cp",
        classPath,
        "-d",
        classes.toString(),
        EXAMPLE.resolve("java/com/example/motd/Motd.java").toString());
    pack("motd.jar", classes, EXAMPLE.resolve("resources"));
    Path services = Files.createDirectories(directory.resolve("broken/META-INF/services"));
    Files.writeString(services.resolve(Extension.class.getName()), "com.example.Missing");
    pack("broken.jar", classes, directory.resolve("broken"));
    TestHost host = new TestHost(directory);
    String path = "path=" + directory.resolve("motd");

    assertThat(host.state("motd.present", "name=Hello", path, "show_host=True").changes())
        .hasToString("{'old': '', 'new': 'web01: Hello'}");
    assertThat(host.state("motd.present", "name=Hello", path, "show_host=True").changes().isEmpty())
        .isTrue();
    assertThat(host.call("motd.get", path)).hasToString("web01: Hello");
    assertThat(host.call("sys.doc", "motd").toString()).contains("motd.get(path='/etc/motd')");
  }
}

package io.brine.modules.docker;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.modules.file.Workbench;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Json;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DockerTest {
  private static final String RUNNING = "docker_container.running";
  private static final String WEB =
      "name: web, image: nginx, port_bindings: ['127.0.0.1:8080:80'], restart_policy: 'on-failure:3'";
  private MockEngine engine;
  private Workbench bench;

  @BeforeEach
  void setUp(@TempDir Path directory) throws IOException {
    engine = new MockEngine(directory.resolve("mock.sock"));
    engine.registry.put("nginx:latest", "sha256:1");
    bench = new Workbench(directory, "docker.url: unix://" + directory.resolve("mock.sock"));
  }

  @AfterEach
  void stop() throws IOException {
    engine.close();
  }

  private Dict only() {
    assertThat(engine.containers).hasSize(1);
    return engine.containers.values().iterator().next();
  }

  @Test
  void aContainerFollowsItsArgumentsAndItsImage() {
    bench.converge(RUNNING, WEB + ", environment: [A=1, {B: 2}]");
    assertThat(Json.write(only().dict("HostConfig").dict("PortBindings")))
        .isEqualToIgnoringWhitespace(
            "{\"80/tcp\":[{\"HostIp\":\"127.0.0.1\",\"HostPort\":\"8080\"}]}");
    assertThat(
            bench
                .converge(RUNNING, WEB + ", environment: {A: 3}")
                .changes()
                .dict("container")
                .dict("Config")
                .keys())
        .containsExactly("Env");
    bench.converge(RUNNING, WEB);
    engine.registry.put("nginx:latest", "sha256:2");
    bench.apply("docker_image.present", "name: nginx, force: true");

    assertThat(bench.converge(RUNNING, WEB).changes().dict("image").text("new", ""))
        .isEqualTo("sha256:2");
    assertThat(Containers.status(only())).isEqualTo("running");
  }

  @Test
  void aRefusedSuccessorLeavesTheOldContainerRunning() {
    bench.apply(RUNNING, WEB);

    assertThat(bench.refusal(RUNNING, WEB + ", user: invalid")).contains("no such user");
    assertThat(bench.refusal(RUNNING, "name: web, image: nope")).contains("manifest unknown");
    assertThat(bench.refusal(RUNNING, WEB + ", colour: red")).contains("'colour'");
    assertThat(Containers.status(only())).isEqualTo("running");
  }

  @Test
  void containersAndImagesAreStoppedAndRemoved() {
    bench.converge("docker_image.present", "name: nginx, tag: latest");
    bench.apply(RUNNING, WEB);
    assertThat(
            bench
                .apply("docker_container.mod_watch", WEB + ", sfun: running")
                .changes()
                .flag("forced_update"))
        .isTrue();
    assertThat(bench.refusal("docker_container.absent", "name: web")).contains("force");

    bench.converge("docker_container.stopped", "name: web");
    bench.converge("docker_container.absent", "name: web");
    bench.converge("docker_image.absent", "name: nginx");

    assertThat(engine.containers).isEmpty();
    assertThat(engine.images).isEmpty();
  }

  @Test
  void aSocketThatIsGoneIsNamed() throws IOException {
    engine.close();

    assertThat(bench.refusal(RUNNING, WEB)).contains("Cannot talk to Docker at", "mock.sock");
  }

  @Test
  void aContainerThatSharesNamespacesIsReplacedOnlyAfterTheirOwner() {
    String sharing =
        "name: app, image: nginx, network_mode: 'container:web', pid_mode: 'container:web', ipc_mode: 'container:web'";
    bench.apply(RUNNING, WEB);
    bench.converge(RUNNING, sharing);

    bench.apply(RUNNING, WEB + ", force: true");

    assertThat(
            bench.converge(RUNNING, sharing).changes().dict("container").dict("HostConfig").keys())
        .containsExactlyInAnyOrder("NetworkMode", "PidMode", "IpcMode");
  }

  @Test
  void theEnginesOwnSecurityOptionsAreNoDifference() {
    String privileged = WEB + ", privileged: true, security_opt: ";
    bench.converge(RUNNING, privileged + "[no-new-privileges, 'label=level:s0']");
    bench.converge(RUNNING, privileged + "[no-new-privileges]");
    bench.converge(RUNNING, privileged + "[]");
  }
}

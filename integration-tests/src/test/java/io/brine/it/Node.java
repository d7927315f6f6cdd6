package io.brine.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;

/** A daemon that a test may kill, freeze and start again. */
final class Node {
  private final String name;
  private final TestFleet fleet;
  private final List<String> words;
  private final String readyText;
  private volatile Running running;

  /** It is ready when it has logged the text. */
  Node(String name, TestFleet fleet, List<String> words, String readyText) {
    this.name = name;
    this.fleet = fleet;
    this.words = words;
    this.readyText = readyText;
  }

  String name() {
    return name;
  }

  /** Holds its files and logs. */
  TestFleet fleet() {
    return fleet;
  }

  Running process() {
    return running;
  }

  Node launch() {
    running = fleet.spawnProgram(words, "");
    return this;
  }

  /** Returns when it is ready, or has exited. */
  boolean awaitStart() {
    await(name)
        .atMost(TestFleet.PATIENCE.multipliedBy(3))
        .until(() -> !running.isAlive() || running.err().contains(readyText));
    return running.isAlive();
  }

  Node awaitReady() {
    assertThat(awaitStart()).as(() -> name + " has exited: " + running.err()).isTrue();
    return this;
  }

  void kill() {
    running.kill();
  }

  void signal(String signal) {
    fleet
        .spawnProgram(List.of("sh", "-c", "kill -s " + signal + " " + running.pid()), "")
        .finish()
        .ok();
  }
}

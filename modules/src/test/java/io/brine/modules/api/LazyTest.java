package io.brine.modules.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class LazyTest {
  @Test
  void aRefreshThatIsOvertakenKeepsTheLaterValue() {
    Queue<Supplier<String>> computations = new ArrayDeque<>();
    Lazy<String> lazy = new Lazy<>(() -> computations.remove().get());
    computations.add(
        () -> {
          lazy.refresh();
          return "old";
        });
    computations.add(() -> "new");

    lazy.refresh();

    assertThat(lazy.get()).isEqualTo("new");
  }
}

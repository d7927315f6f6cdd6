package io.brine.sls.graph;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.sls.compile.HighState;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;
import io.brine.sls.yaml.Yaml;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class BatchesTest {
  private static final List<String> FUNCTIONS =
      List.of("pkg.installed", "pkg.installed", "pkg.removed", "file.managed");
  private static final List<String> FORWARD =
      List.of("require", "watch", "onchanges", "onfail", "require_any", "prereq_in");
  private static final List<String> BACKWARD =
      List.of("require_in", "watch_in", "onchanges_in", "prereq");

  private static final Batches.Rules PACKAGES =
      new Batches.Rules() {
        @Override
        public Optional<String> key(Chunk chunk) {
          return Optional.of(chunk.function()).filter(function -> chunk.module().equals("pkg"));
        }

        @Override
        public Collection<String> subjects(Chunk chunk) {
          return List.of(chunk.name());
        }

        @Override
        public boolean failsHard(Chunk chunk) {
          return chunk.low().flag("failhard");
        }
      };

  private record Before(String first, String then) {}

  /** The IDs of each batch. The states are numbered as they are written. */
  private static List<String> plan(String yaml) {
    Dict high = (Dict) Yaml.load(yaml, "test");
    long order = 10_000;
    for (String id : high.keys()) {
      ((Seq) high.dict(id).entries().values().iterator().next())
          .items()
          .add(0, new Dict().put("order", order++));
    }
    return Batches.plan(HighState.of(high, new Dict()).graph(), PACKAGES).stream()
        .map(
            batch ->
                String.join("+", batch.stream().map(step -> step.node().chunk().id()).toList()))
        .toList();
  }

  @Test
  void aFileBetweenTwoPackagesKeepsThemApart() {
    assertThat(
            plan(
                """
        foo: {file.managed: []}
        less: {pkg.installed: [require: [foo]]}
        git: {pkg.installed: [require_in: [foo]]}
        vim: {pkg.installed: []}
        """))
        .containsExactly("git+vim", "foo", "less");
  }

  @Test
  void noStatePassesFailhardAnExplicitOrderOrItsOwnSubject() {
    assertThat(
            plan(
                """
        a: {pkg.installed: []}
        gone: {pkg.removed: [name: b]}
        b: {pkg.installed: []}
        gate: {file.managed: [failhard: true]}
        c: {pkg.installed: []}
        d: {pkg.installed: [order: last]}
        """))
        .containsExactly("a", "gone", "b", "gate", "c", "d");
  }

  @Property(tries = 300, seed = "4")
  void everyEdgeIsKept(@ForAll long seed, @ForAll @IntRange(min = 2, max = 60) int size) {
    List<Before> written = new ArrayList<>();
    StateGraph graph =
        HighState.of(randomTree(new Random(seed), size, written), new Dict()).graph();
    List<List<Step>> batches = Batches.plan(graph, PACKAGES);

    Map<String, Integer> positions = new HashMap<>();
    for (int at = 0; at < batches.size(); at++) {
      assertThat(
              batches.get(at).stream()
                  .map(step -> step.node().chunk().qualifiedFunction())
                  .distinct())
          .hasSize(1);
      for (Step step : batches.get(at)) {
        if (!step.dryRun()) {
          assertThat(positions.put(step.node().chunk().id(), at)).isNull();
        }
      }
    }
    assertThat(positions).hasSize(size);
    assertThat(written)
        .allSatisfy(
            edge -> assertThat(positions.get(edge.first())).isLessThan(positions.get(edge.then())));
  }

  /**
   * A state depends only on those with lower numbers, five to a file, and is written at a random
   * place.
   */
  private static Dict randomTree(Random random, int size, List<Before> written) {
    List<Dict> arguments = new ArrayList<>();
    Dict high = new Dict();
    for (int at = 0; at < size; at++) {
      arguments.add(new Dict().put("order", 10_000 + random.nextInt(size)));
    }
    for (int edges = random.nextInt(2 * size); edges > 0; edges--) {
      int then = 1 + random.nextInt(size - 1);
      int first = random.nextInt(then);
      if (first / 5 < then / 5 && random.nextInt(8) == 0) {
        refer(arguments.get(then), "require", new Dict().put("sls", "f" + first / 5));
        for (int member = first / 5 * 5; member < first / 5 * 5 + 5; member++) {
          written.add(new Before("s" + member, "s" + then));
        }
      } else if (random.nextBoolean()) {
        refer(arguments.get(then), pick(random, FORWARD), Value.of("s" + first));
      } else {
        refer(arguments.get(first), pick(random, BACKWARD), Value.of("s" + then));
      }
      written.add(new Before("s" + first, "s" + then));
    }
    for (int at = 0; at < size; at++) {
      high.put(
          "s" + at,
          new Dict()
              .put(pick(random, FUNCTIONS), Seq.of(arguments.get(at)))
              .put("__sls__", "f" + at / 5));
    }
    return high;
  }

  private static void refer(Dict arguments, String keyword, Value target) {
    arguments.put(keyword, ((Seq) arguments.get(keyword, new Seq())).add(target));
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}

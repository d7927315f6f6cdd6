package io.brine.sls.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.brine.sls.compile.HighState;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;
import io.brine.sls.yaml.Yaml;
import java.util.List;
import org.junit.jupiter.api.Test;

class StateGraphTest {
  private static StateGraph graph(String yaml) {
    return HighState.of((Dict) Yaml.load(yaml, "test"), new Dict()).graph();
  }

  private static List<String> steps(String yaml) {
    return graph(yaml).steps().stream()
        .map(step -> step.node().chunk().name() + (step.dryRun() ? "?" : ""))
        .toList();
  }

  private static Dict state(String sls, String requisite, String type, String target) {
    Seq items = Seq.of(Value.of("nop"));
    if (!requisite.isEmpty()) {
      items.add(new Dict().put(requisite, Seq.of(new Dict().put(type, target))));
    }
    return new Dict().put("test", items).put("__sls__", sls);
  }

  @Test
  void requisitesArePulledForwardInTheOrderWritten() {
    assertThat(
            steps(
                """
        a: {test.nop: [watch: [b], require: [test: d, test: 'c*']]}
        b: test.nop
        c1: test.nop
        c2: test.nop
        d: test.nop
        e: {test.nop: [require_in: [test: a]]}
        """))
        .containsExactly("d", "c1", "c2", "e", "b", "a");
  }

  @Test
  void prereqWithARequireThatAgreesIsNoCycle() {
    assertThat(
            steps(
                """
        a: {test.nop: [name: deploy, require: [backup, fetch]]}
        backup: {test.nop: [require: [drain]]}
        drain: {test.nop: [prereq: [deploy]]}
        fetch: test.nop
        """))
        .containsExactly("fetch", "deploy?", "drain", "backup", "deploy");
  }

  @Test
  void chainedPrereqsEachLookOneStepAhead() {
    assertThat(
            steps(
                """
        a: {test.nop: [prereq: [b]]}
        b: {test.nop: [prereq: [c]]}
        c: test.nop
        """))
        .containsExactly("b?", "a", "c?", "b", "c");
  }

  @Test
  void aCycleIsReportedWithItsPath() {
    assertThatThrownBy(
            () ->
                graph(
                    """
        a: {test.nop: [require: [b]]}
        b: {test.nop: [prereq_in: [c]]}
        c: test.nop
        bystander: test.nop
        d: {test.nop: [watch: [a], require_in: [test: c]]}
        """))
        .isInstanceOf(CompileException.class)
        .hasMessage(
            """
        Recursive requisite found:
            test: a waits for test: b through require 'id: b'
            test: b waits for test: c through a prereq
            test: c waits for test: d through the latter's require_in
            test: d waits for test: a through watch 'id: a'""");
  }

  @Test
  void aMissingRequisiteGetsASuggestion() {
    Node node =
        graph(
                """
        a: {test.nop: [require: [test: nginx_pakage], watch: [file: nginx_package]]}
        nginx_package: test.nop
        """)
            .nodes()
            .get(0);
    assertThat(node.unresolved().orElseThrow())
        .contains(
            "were not found",
            "Did you mean 'nginx_package'?",
            "Did you mean 'test: nginx_package'?");
  }

  @Test
  void anInverseRequisiteMayNameAnExcludedStateButNotAMissingOne() {
    String states = "a: {test.nop: [require_in: [test: b]]}\n";
    assertThat(steps(states + "b: test.nop\nexclude: [id: b]")).containsExactly("a");
    assertThatThrownBy(() -> graph(states)).hasMessageContaining("Cannot extend ID 'b'");
  }

  @Test
  void aLongChainNeedsNoStack() {
    int length = 30_000;
    Dict high = new Dict();
    for (int at = 0; at < length; at++) {
      high.put(
          "s" + (length + at),
          state("chain", at + 1 < length ? "require" : "", "test", "s" + (length + at + 1)));
    }
    List<Node> nodes = HighState.of(high, new Dict()).graph().nodes();
    assertThat(nodes).hasSize(length);
    assertThat(nodes.get(length - 1).chunk().id()).isEqualTo("s" + length);
  }

  @Test
  void wholeFilesCostOneEdgeForEachState() {
    Dict high = new Dict();
    for (int at = 0; at < 1000; at++) {
      high.put("z" + at, state("first", "require_in", "sls", "second"));
      high.put("m" + at, state("second", "", "", ""));
      high.put("a" + at, state("third", "require", "sls", "second"));
    }
    StateGraph graph = HighState.of(high, new Dict()).graph();
    assertThat(graph.groupCount()).isEqualTo(2);
    assertThat(graph.nodes().stream().mapToInt(node -> node.edges().size()).sum()).isEqualTo(2000);
    assertThat(graph.nodes().stream().map(node -> node.chunk().sls()).distinct())
        .containsExactly("first", "second", "third");
  }

  @Test
  void diagramsKeepNamesAsText() {
    StateGraph graph =
        graph(
            """
        'a"<b>': test.nop
        c: {test.nop: [watch: ['a"<b>']]}
        """);
    assertThat(Diagram.DOT.draw(graph))
        .contains("s0 [label=\"a\\\"<b>\\ntest.nop\"];", "s0 -> s1 [label=\"watch\"];");
    assertThat(Diagram.MERMAID.draw(graph))
        .contains("s0[\"a#quot;#lt;b#gt;<br>test.nop\"]", "s0 -->|watch| s1");
  }
}

package io.brine.sls.compile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.brine.sls.graph.Chunk;
import io.brine.sls.graph.CompileException;
import io.brine.sls.top.Trees;
import io.brine.sls.value.Dict;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateCompilerTest {
  @TempDir Path directory;

  private HighState load(String files) {
    return new StateCompiler(Trees.write(directory, files), new Dict())
        .load("base", List.of("app"));
  }

  private List<Chunk> chunks(String files) {
    return load(files).lowState().ordered();
  }

  @Test
  void includesComeFirstAndOnlyOnce() {
    assertThat(
            chunks(
                """
        -- base/app/init.sls
        own: test.nop
        include: [.part, 'lib.*', app]
        -- base/app/part.sls
        include: [..lib.z]
        part: test.nop
        -- base/lib/a.sls
        a: test.nop
        -- base/lib/z.sls
        z: test.nop
        """))
        .extracting(Chunk::id)
        .containsExactly("z", "part", "a", "own");
  }

  @Test
  void ordersAndNames() {
    assertThat(
            chunks(
                """
        -- base/app.sls
        last: {test.nop: [order: last]}
        nearly: {test.nop: [order: -1]}
        many: {test.nop: [names: [z, a: [extra: 1], z]]}
        two: {test.nop: [order: 2]}
        first: {test.nop: [order: first]}
        """))
        .extracting(Chunk::name)
        .containsExactly("first", "two", "z", "a", "nearly", "last");
  }

  @Test
  void extendAppendsRequisitesAndReplacesTheRest() {
    HighState high =
        load(
            """
        -- base/app.sls
        web: {service.running: [name: nginx, enable: false, watch: [a]]}
        extend:
          nginx: {service.dead: [enable: true, watch: [b]]}
        """);
    Chunk web = high.lowState().ordered().get(0);
    assertThat(web.function()).isEqualTo("dead");
    assertThat(web.arguments()).isEqualTo(Trees.dict("{name: nginx, enable: true}"));
    assertThat(web.low().get("watch")).hasToString("['a', 'b']");
    assertThat(high.writtenChunks().get(0).low().get("watch")).hasToString("['a']");
  }

  @Test
  void useFillsGapsButDoesNotPassThroughAChain() {
    assertThat(
            chunks(
                """
        -- base/app.sls
        a: {file.managed: [mode: 600, user: root, require: [x]]}
        b: {file.managed: [user: web, use: [file: a]]}
        c: {file.managed: [use: [file: b]]}
        """))
        .extracting(chunk -> chunk.arguments().toString())
        .endsWith("{'name': 'b', 'user': 'web', 'mode': 600}", "{'name': 'c', 'user': 'web'}");
  }

  @Test
  void aFaultNamesItsLineAndTheChainOfIncludes() {
    assertThatThrownBy(
            () ->
                chunks(
                    """
        -- base/app.sls
        include: [middle]
        -- base/middle.sls
        x: test.nop
        include: [leaf]
        -- base/leaf.sls
        conf:
          file.managed:
            - mode: 600
            - require: pkg
        """))
        .hasMessageContainingAll(
            "needs to be formed as a list (leaf.sls, line 4)",
            ">    4 |     - require: pkg",
            "included from middle.sls, line 2",
            "included from app.sls, line 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      include: [ap]                               | Did you mean 'app'?
      include: [..other]                          | goes beyond top level package
      include: [prod: other]                      | Nonexistent saltenv 'prod'
      include: other                              | not formed as a list
      {include: [other], taken: test.nop}         | conflicting ID is 'taken'
      {include: [other], extend: {takem: {test: []}}} | Did you mean 'taken'?
      [a, b]                                      | does not render to a dictionary
      5: test.nop                                 | It may need to be quoted
      a: text                                     | is not a dictionary
      a: {test.nop: }                             | trailing colon
      a: {test: [name: b]}                        | No function declared
      a: {test: [mode 600]}                       | 'mode 600' in state 'a'
      a: {test.nop: [other]}                       | Too many functions
      a: {test.nop: [], test.fail: []}            | multiple state declarations of the same type
      a: {test.nop: [names: b]}                   | 'names' argument
      a: {test.nop: [require: [pkg.installed: b]]} | did you mean 'pkg'?
      a: {test.nop: [require: [pkg: [b]]]}        | Illegal requisite
      """)
  void refusesWhatIsMalformed(String text, String message) {
    assertThatThrownBy(() -> chunks("-- base/other.sls\ntaken: test.nop\n-- base/app.sls\n" + text))
        .isInstanceOf(CompileException.class)
        .hasMessageContainingAll(message, "app.sls");
  }
}

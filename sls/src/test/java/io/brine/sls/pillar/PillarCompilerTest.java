package io.brine.sls.pillar;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.sls.files.FileRoots;
import io.brine.sls.render.Functions;
import io.brine.sls.render.Renderer;
import io.brine.sls.top.SlsTree;
import io.brine.sls.top.Trees;
import io.brine.sls.value.Dict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PillarCompilerTest {
  private final List<String> log = new ArrayList<>();

  @TempDir Path directory;

  private Dict compile(String opts, String files) {
    SlsTree tree = Trees.write(directory, files);
    ExternalPillar fixed = (minion, setting) -> (Dict) setting;
    return new PillarCompiler(Trees.dict(opts), Map.of("fixed", fixed), log::add)
        .compile("web1", new Dict(), soFar -> tree);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {}                                          | app: {list: [2], a: 1, b: 2}
      pillar_merge_lists: true                    | app: {list: [1, 2], a: 1, b: 2}
      pillar_source_merging_strategy: overwrite   | app: {list: [2], b: 2}
      ext_pillar: [fixed: {app: {a: 3}}]          | app: {list: [2], a: 3, b: 2}
      {ext_pillar: [fixed: {app: {a: 3}}], ext_pillar_first: true} | app: {list: [2], a: 1, b: 2}
      pillarenv: dev                              | {}
      """)
  void mergesInTheOrderOfTheTopFile(String opts, String expected) {
    assertThat(
            compile(
                opts,
                """
        -- base/top.sls
        base: {'web*': [order: 1, b], '*': [a], 'db*': [absent], web1: [ignore_missing: true, gone]}
        -- base/a.sls
        app: {list: [1], a: 1}
        -- base/b.sls
        app: {list: [2], b: 2}
        """))
        .isEqualTo(Trees.dict(expected));
  }

  @ParameterizedTest
  @CsvSource({"false, own", "true, included"})
  void includesNestUnderKeysAndMayFormALoop(boolean override, String winner) {
    assertThat(
            compile(
                "pillar_includes_override_sls: " + override,
                """
        -- base/top.sls
        base: {'*': [app]}
        -- base/app/init.sls
        include: [.part, users: {key: 'a:b'}]
        who: own
        -- base/app/part.sls
        who: included
        -- base/users.sls
        include: [users]
        ann: 1
        """))
        .isEqualTo(Trees.dict("{who: " + winner + ", a: {b: {ann: 1}}}"));
  }

  @Test
  void aFileThatIsIncludedAgainGivesOnlyItsOwnKeys() {
    assertThat(
            compile(
                "{}",
                """
        -- base/top.sls
        base: {'*': [a, b]}
        -- base/base.sls
        x: 1
        -- base/common.sls
        {include: [base], y: 1}
        -- base/a.sls
        {include: [common], x: 2}
        -- base/b.sls
        include: [common, common: {key: k}]
        """))
        .isEqualTo(Trees.dict("{x: 2, y: 1, k: {y: 1}}"));
  }

  @ParameterizedTest
  @CsvSource({"'{}', base", "'saltenv: dev', dev", "'{saltenv: dev, pillarenv: qa}', qa"})
  void theDynamicRootServesOneEnvironment(String opts, String expected) throws IOException {
    Files.writeString(
        directory.resolve("top.sls"), "{base: {'*': [a]}, dev: {'*': [a]}, qa: {'*': [a]}}");
    Files.writeString(directory.resolve("a.sls"), "{{ saltenv }}: 1");
    FileRoots files = new FileRoots(Map.of("__env__", List.of(directory)));
    SlsTree tree = new SlsTree(files, new Renderer(files, Functions.NONE, new Dict()), new Dict());

    Dict pillar =
        new PillarCompiler(Trees.dict(opts), Map.of(), log::add)
            .compile("web1", new Dict(), soFar -> tree);

    assertThat(pillar.keys()).containsExactly(expected);
  }

  @Test
  void aRenderErrorKeepsTheFilesTextFromTheMinion() {
    Dict pillar =
        compile(
            "{}",
            """
        -- base/top.sls
        base: {'*': [fine, broken, absent]}
        -- base/fine.sls
        fine: 1
        -- base/broken.sls
        password: hunter2
        password: again
        """);
    assertThat(pillar.text("fine", "")).isEqualTo("1");
    assertThat(pillar.text("_errors", ""))
        .contains("broken.sls, line 2", "'absent'")
        .doesNotContain("hunter2");
    assertThat(log).singleElement().asString().contains("hunter2");
  }

  @Test
  void anUnknownExternalSourceIsAnError() {
    assertThat(compile("ext_pillar: [vault: {}]", "-- base/a.sls\n").text("_errors", ""))
        .contains("vault", "not supported");
  }
}

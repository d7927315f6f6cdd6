package io.brine.reactor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.brine.sls.yaml.Yaml;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReactionParserTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      local.cmd.run: [{tgt: a}, {arg: [ls]}, {kwarg: {cwd: /}}] | local cmd.run a glob [ls] {'cwd': '/'} {}
      cmd.state.apply: [{tgt: 'r:w'}, {expr_form: grain}, {args: [{mods: m}]}] | local state.apply r:w grain [] {'mods': 'm'} {}
      local: [test.ping, {tgt: [a, b]}, {tgt_type: list}, {batch: 2}] | local test.ping ['a', 'b'] list [] {} {'batch': 2}
      local.a.b: [{tgt: a}, {arg: [1, {__kwarg__: true, k: v}]}] | local a.b a glob [1] {'k': 'v'} {}
      runner.state.orch: [{mods: m}, {pillar: {a: 1}}] | runner state.orch None  [] {'mods': 'm', 'pillar': {'a': 1}} {}
      runner.state.orch: [{args: {mods: m}}] | runner state.orch None  [] {'mods': 'm'} {}
      wheel.key.delete: [{match: a}] | wheel key.delete None  [] {'match': 'a'} {}
      caller.file.touch: [{args: [/x]}] | caller file.touch None  [/x] {} {}
      caller.file.touch: [{args: [{name: /x}]}] | caller file.touch None  [] {'name': '/x'} {}
      local.a.b: [{tgt: a}, {arg: ['1', 'a b=c', test=True]}] | local a.b a glob [1, a b=c] {'test': True} {}
          runner.manage.up | runner manage.up None  [] {} {}
      """)
  void readsEachStyle(String block, String expected) {
    Reaction read = parse(block);
    assertThat(
            String.join(
                " ",
                read.kind().toString(),
                read.function(),
                read.target().toString(),
                read.targetType(),
                read.arguments().positional().toString(),
                read.arguments().keywords().toString(),
                read.options().toString()))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      remote.cmd.run: [] | not a kind of reaction
      local.cmd.run: [] | needs a 'tgt'
      local.cmd: [{tgt: a}] | names no function
      local.cmd.run: {tgt: a} | must be a list
      local.cmd.run: [{tgt: a}, ls] | needs a name
      runner.a.b: [{args: [x]}] | 'name: value'
      """)
  void refusesWhatIsMalformed(String block, String reason) {
    assertThatThrownBy(() -> parse(block)).hasMessageContaining(reason);
  }

  private static Reaction parse(String block) {
    return new ReactionParser("rule.sls", "id")
        .parse(Yaml.load(block, "rule.sls"))
        .get(0)
        .reaction();
  }
}

package io.brine.sls.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.brine.sls.SourceException;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Json;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class YamlTest {
  /** Model-written texts with what Salt 3006 read, and generated data with what it wrote. */
  @TestFactory
  Stream<DynamicTest> agreesWithSalt() throws IOException {
    try (InputStream in = getClass().getResourceAsStream("recorded.jsonl")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .map(line -> DynamicTest.dynamicTest(line, () -> check(Json.parseDict(line))));
    }
  }

  private static void check(Dict example) {
    String text = example.text("text", "");
    if (example.has("layout")) {
      assertThat(
              YamlWriter.BLOCK
                  .withLayout(YamlWriter.Layout.valueOf(example.text("layout", "")))
                  .write(example.get("data")))
          .isEqualTo(text);
      assertThat(Yaml.load(text, "f")).isEqualTo(example.get("data"));
    } else if (example.has("repr")) {
      assertThat(Yaml.load(text, "f").repr()).isEqualTo(example.text("repr", ""));
    } else {
      assertThatThrownBy(() -> Yaml.load(text, "f"))
          .isInstanceOf(SourceException.class)
          .hasMessageStartingWith("f, line ");
    }
  }

  @Test
  void repeatedKeyNamesItsLine() {
    assertThatThrownBy(() -> Yaml.load("a:\n  b: 1\n  b: 2\n", "f"))
        .hasMessageStartingWith("f, line 3: invalid YAML: found conflicting ID 'b'");
  }

  @Test
  void aliasesCannotExpandWithoutBound() {
    StringBuilder text = new StringBuilder("a0: &a0 [x]\n");
    for (int i = 1; i < 40; i++) {
      text.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1));
    }
    assertThatThrownBy(() -> Yaml.load(text.toString(), "f"))
        .hasMessageContaining("aliases expand");
  }

  @Test
  void noBreakSpaceIsNamed() {
    assertThatThrownBy(() -> Yaml.load("id:\u00a0web01\nmaster: m\n", "f"))
        .hasMessageContaining("Line 1 has a no-break space");
  }

  @Test
  void nestingIsBounded() {
    assertThatThrownBy(() -> Yaml.load("[".repeat(5_000), "f")).hasMessageContaining("levels deep");
    assertThatThrownBy(() -> Yaml.load("- ".repeat(5_000) + "x", "f"))
        .hasMessageContaining("levels deep");
  }

  @Test
  void keyPathCrossesListsAndTypedKeys() {
    Value data = Yaml.load("a: [{b: {80: x}}, y]", "f");
    assertThat(KeyPath.find(data, "a:b:80")).contains(new Str("x"));
    assertThat(KeyPath.find(data, "a:-1")).contains(new Str("y"));
    assertThat(KeyPath.find(data, "a:2:b")).isEmpty();
  }
}

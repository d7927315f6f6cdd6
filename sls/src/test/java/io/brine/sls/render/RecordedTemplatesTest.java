package io.brine.sls.render;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.brine.sls.SourceException;
import io.brine.sls.value.Dict;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Model-written templates, with what Salt 3006 and Jinja 3.1 made of them: text, or null if they
 * failed.
 */
class RecordedTemplatesTest {
  @TestFactory
  Stream<DynamicTest> rendersAsSaltDoes() throws IOException {
    List<Dict> lines = Templates.recorded();
    return lines.stream()
        .skip(1)
        .map(
            example ->
                DynamicTest.dynamicTest(
                    example.text("template", ""), () -> check(lines.get(0), example)));
  }

  private static void check(Dict setting, Dict example) {
    Renderer renderer =
        Templates.renderer(
            setting.dict("files"), new Dict().put("jinja_env", example.dict("jinja_env")));
    Template template = Template.of("base", "t", example.text("template", ""));
    Dict variables = setting.dict("variables").deepCopy();
    if (example.get("output").isNone()) {
      assertThatThrownBy(() -> renderer.renderText(template, variables))
          .isInstanceOf(SourceException.class);
    } else {
      assertThat(renderer.renderText(template, variables)).isEqualTo(example.text("output", ""));
    }
  }
}

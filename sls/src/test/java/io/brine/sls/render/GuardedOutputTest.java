package io.brine.sls.render;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.sls.value.Dict;
import io.brine.sls.value.Int;
import io.brine.sls.value.Json;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class GuardedOutputTest {
  private static final List<String> FRAGMENTS =
      List.of(
          "\n",
          "\r",
          "\u0085",
          "\u2028",
          "\t",
          " ",
          "  ",
          "evil: 1",
          "- ",
          "'",
          "\"",
          "\\",
          " #",
          ": ",
          ", ",
          "]",
          "}",
          "[",
          "{",
          "*a",
          "&a",
          "!!x",
          "|",
          "---",
          "%s",
          "{{ 1 }}",
          "word ".repeat(20),
          "é",
          "\uFDD0z",
          "\0");

  private static Value render(String template, Value data) {
    return Templates.renderer()
        .withGuardedOutput()
        .renderSls(Templates.sls(template), new Dict().put("x", data))
        .value();
  }

  @Test
  void printedDataArrivesUnchangedAndAddsNothing() {
    String template =
        """
        {% macro item(v) %}- {{ v }}{% endmacro %}
        {% set captured %}[{{ x }}]{% endset %}
        {% load_yaml as loaded %}k: {{ x }}{% endload %}
        - {{ x }}
        - '{{ x }}'
        - "{{ x }}"
        - |-
          {{ x }}
        - |-
          {{ x | indent(2) }}
        - {{ x | json }}
        - {{ x | yaml }}
        - {{ x | yaml_dquote }}
        - {{ x | yaml_squote }}
        - {{ x | yaml_encode }}
        - {{ x | safe }}
        - {{ x | base64_encode | base64_decode }}
        - {{ "'" ~ x ~ "'" }}
        - {{ '"%s"' % x }}
        {{ '- {}'.format(x) }}
        {{ item(x) }}
        - {{ loaded.k }}
        - - {{ captured }}
          - {{ [x] }}
          - {{ [x] | yaml }}
          - [{{ [x] | join(', ') }}]
        - {{ x }}: 1
        - {{ {x: 1} | yaml(False) | indent(2) }}
        """;
    Random random = new Random(1);
    for (int round = 0; round < 400; round++) {
      Str data =
          new Str(
              random
                  .ints(1 + random.nextInt(5), 0, FRAGMENTS.size())
                  .mapToObj(FRAGMENTS::get)
                  .collect(Collectors.joining()));
      Seq expected =
          Seq.copyOf(Collections.nCopies(17, data))
              .add(Seq.copyOf(Collections.nCopies(4, Seq.of(data))))
              .add(new Dict().put(data, new Int(1)))
              .add(new Dict().put(data, new Int(1)));
      assertThat(render(template, data)).as("%s", data.repr()).isEqualTo(expected);
    }
  }

  @Test
  void conditionsAndMethodsSeeTheRealData() {
    Value result =
        render(
            "lines: [{{ x.split('\\n') | join(', ') }}]\nhas: {{ ':' in x }}\n",
            new Str("a: 1\n7"));
    assertThat(result).isEqualTo(Json.parse("{\"lines\": [\"a: 1\", 7], \"has\": true}"));
  }

  @Test
  void jsonInsideQuotesStaysJson() {
    Value data = Json.parse("{\"a\": \"it's \\\"x\\\"\\n\"}");
    assertThat(Json.parse(((Seq) render("- '{{ x | json }}'", data)).get(0).toString()))
        .isEqualTo(data);
  }

  @Test
  void dataThatIsUsedAsAFormatIsStillData() {
    assertThat(render("- {{ x % 10 }}", new Str("a%c- b"))).isEqualTo(Seq.of(new Str("a\n- b")));
  }

  @Test
  void jsonRendererIsGuardedToo() {
    Str data = new Str("\", \"b");
    assertThat(render("#!jinja|json\n[\"{{ x }}\"]", data)).isEqualTo(Seq.of(data));
  }

  @Test
  void blockYamlAddsNoKeysUnlessItIsIndented() {
    Value data = Json.parse("{\"a\": 1, \"evil\": {\"local.cmd.run\": []}}");
    for (String filters : List.of("yaml(False)", "yaml(None)", "yaml(False) | trim")) {
      assertThat(render("mine:\n  {{ x | " + filters + " }}", data))
          .isEqualTo(new Dict().put("mine", data));
      assertThat(render("mine:\n  b: 2\n  {{ x | " + filters + " | indent(2) }}", data))
          .isEqualTo(new Dict().put("mine", new Dict().put("b", 2).putAll((Dict) data)));
    }
  }
}

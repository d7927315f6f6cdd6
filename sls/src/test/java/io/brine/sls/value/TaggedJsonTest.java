package io.brine.sls.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.brine.sls.BrineException;
import io.brine.sls.yaml.Yaml;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TaggedJsonTest {
  @Test
  void keepsWhatPlainJsonLoses() {
    Dict data = (Dict) Yaml.load("{10: [!!binary /wD+], true: {$brine: bytes}}", "data");

    assertThat(TaggedJson.parse(TaggedJson.write(data))).isEqualTo(data);
  }

  @ParameterizedTest
  @ValueSource(strings = {"'bytes', 'value': '?'", "'pairs', 'value': [1]", "'tuple'", "'other'"})
  void refusesMalformedTags(String rest) {
    String json = ("{'a': {'$brine': " + rest + "}}").replace('\'', '"');

    assertThatThrownBy(() -> TaggedJson.parse(json)).isInstanceOf(BrineException.class);
  }
}

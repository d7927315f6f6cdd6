package io.brine.sls.yaml;

import io.brine.sls.value.Value;
import java.util.stream.Collectors;

/** Writes YAML as Salt's {@code safe_dump} does. Start from {@link #BLOCK} or {@link #FLOW}. */
public record YamlWriter(
    Layout layout, boolean sortKeys, int indent, int width, boolean allowUnicode) {
  public static final YamlWriter BLOCK = new YamlWriter(Layout.BLOCK, true, 2, 80, true);
  public static final YamlWriter FLOW = BLOCK.withLayout(Layout.FLOW);

  /** PyYAML's {@code default_flow_style}: False, True, and None (flow for the innermost level). */
  public enum Layout {
    BLOCK,
    FLOW,
    MIXED
  }

  public YamlWriter withLayout(Layout other) {
    return new YamlWriter(other, sortKeys, indent, width, allowUnicode);
  }

  public YamlWriter withSortKeys(boolean sort) {
    return new YamlWriter(layout, sort, indent, width, allowUnicode);
  }

  /** The text ends with a line break. */
  public String write(Value value) {
    return new Emitter(this).document(value);
  }

  /** The text as one line of ASCII between double quotes. */
  public static String doubleQuoted(String text) {
    return text.codePoints()
        .mapToObj(point -> ScalarText.escape(point, false))
        .collect(Collectors.joining("", "\"", "\""));
  }
}

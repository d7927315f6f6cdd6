package io.brine.cli.output;

import io.brine.sls.value.Bytes;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Int;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The default format: one scalar a line, with mappings sorted and indented. */
final class NestedOutput {
  private final Page page;
  private final Color keyColor;
  private final Color listColor;

  NestedOutput(Page page, boolean failed) {
    this.page = page;
    this.keyColor = failed ? Color.RED : Color.CYAN;
    this.listColor = failed ? Color.RED : Color.GREEN;
  }

  void write(Value value, int indent) {
    if (value instanceof Dict mapping) {
      mapping(mapping, indent);
    } else if (value instanceof Seq list) {
      list(list, indent);
    } else {
      scalar(value, indent, "");
    }
  }

  private void mapping(Dict mapping, int indent) {
    Page here = page.indented(indent);
    if (indent > 0) {
      here.line(keyColor, "----------");
    }
    for (Map.Entry<Value, Value> entry : sorted(mapping)) {
      here.line(keyColor, entry.getKey().toString()).add(":");
      write(entry.getValue(), indent + 4);
    }
  }

  private void list(Seq list, int indent) {
    for (Value item : list) {
      if (item instanceof Dict || item instanceof Seq) {
        page.indented(indent).line(listColor, "|_");
        write(item, indent + 2);
      } else {
        scalar(item, indent, "- ");
      }
    }
  }

  private void scalar(Value value, int indent, String bullet) {
    Page here = page.indented(indent);
    if (!(value instanceof Str || value instanceof Bytes)) {
      here.line(Color.LIGHT_YELLOW, bullet + value);
      return;
    }
    String text =
        value instanceof Bytes bytes
            ? new String(bytes.value(), StandardCharsets.UTF_8)
            : value.toString();
    String prefix = bullet;
    for (String line : text.lines().toList()) {
      here.line(Color.GREEN, prefix + line);
      prefix = " ".repeat(bullet.length());
    }
  }

  /** Numbers sort by size if all the keys are numbers; otherwise keys sort as text. */
  static List<Map.Entry<Value, Value>> sorted(Dict mapping) {
    List<Map.Entry<Value, Value>> entries = new ArrayList<>(mapping.entries().entrySet());
    if (entries.size() < 2) {
      return entries;
    }
    boolean numbers = entries.stream().allMatch(entry -> entry.getKey() instanceof Int);
    entries.sort(
        (left, right) ->
            numbers
                ? Long.compare(((Int) left.getKey()).value(), ((Int) right.getKey()).value())
                : left.getKey().toString().compareTo(right.getKey().toString()));
    return entries;
  }
}

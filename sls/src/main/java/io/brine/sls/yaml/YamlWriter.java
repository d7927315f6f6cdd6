package io.brine.sls.yaml;

import io.brine.sls.value.Bytes;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Opaque;
import io.brine.sls.value.Ordering;
import io.brine.sls.value.Real;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.emitter.Emitter;
import org.yaml.snakeyaml.events.DocumentEndEvent;
import org.yaml.snakeyaml.events.DocumentStartEvent;
import org.yaml.snakeyaml.events.ImplicitTuple;
import org.yaml.snakeyaml.events.MappingEndEvent;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.events.SequenceEndEvent;
import org.yaml.snakeyaml.events.SequenceStartEvent;
import org.yaml.snakeyaml.events.StreamEndEvent;
import org.yaml.snakeyaml.events.StreamStartEvent;

/** Writes YAML as PyYAML's {@code safe_dump} does. Start from {@link #BLOCK} or {@link #FLOW}. */
public record YamlWriter(
    Layout layout, boolean sortKeys, int indent, int width, boolean allowUnicode) {
  public static final YamlWriter BLOCK = new YamlWriter(Layout.BLOCK, true, 2, 80, true);
  public static final YamlWriter FLOW = BLOCK.withLayout(Layout.FLOW);

  private static final Pattern DATE =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\d|\\d{4}-\\d\\d?-\\d\\d?(?:[Tt]|[ \\t]+)\\d\\d?:\\d\\d:\\d\\d(?:\\.\\d*)?"
              + "(?:[ \\t]*(?:Z|[-+]\\d\\d?(?::\\d\\d)?))?");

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
    DumperOptions options = new DumperOptions();
    options.setIndent(indent > 1 && indent < 10 ? indent : 2);
    options.setWidth(width < 0 ? Integer.MAX_VALUE : width);
    options.setAllowUnicode(allowUnicode);
    StringWriter out = new StringWriter();
    Emitter emitter = new Emitter(out, options);
    try {
      emitter.emit(new StreamStartEvent(null, null));
      emitter.emit(new DocumentStartEvent(null, null, false, null, null));
      emit(value, emitter);
      emitter.emit(new DocumentEndEvent(null, null, false));
      emitter.emit(new StreamEndEvent(null, null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toString();
  }

  private void emit(Value value, Emitter out) throws IOException {
    if (value instanceof Dict dict) {
      out.emit(new MappingStartEvent(null, null, true, null, null, style(dict.entries().values())));
      for (Map.Entry<Value, Value> entry :
          sortKeys && !dict.isOrdered() ? Ordering.sortedByKey(dict) : dict.entries().entrySet()) {
        emit(entry.getKey(), out);
        emit(entry.getValue(), out);
      }
      out.emit(new MappingEndEvent(null, null));
    } else if (value instanceof Seq list) {
      out.emit(new SequenceStartEvent(null, null, true, null, null, style(list.items())));
      for (Value item : list) {
        emit(item, out);
      }
      out.emit(new SequenceEndEvent(null, null));
    } else {
      out.emit(scalar(value));
    }
  }

  private FlowStyle style(Collection<Value> items) {
    boolean flow =
        layout == Layout.FLOW
            || (layout == Layout.MIXED
                && items.stream().noneMatch(item -> item instanceof Dict || item instanceof Seq));
    return flow ? FlowStyle.FLOW : FlowStyle.BLOCK;
  }

  private static ScalarEvent scalar(Value value) {
    if (value instanceof Bytes bytes) {
      String encoded = Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(bytes.value());
      return new ScalarEvent(
          null,
          "tag:yaml.org,2002:binary",
          new ImplicitTuple(false, false),
          encoded + "\n",
          null,
          null,
          ScalarStyle.LITERAL);
    }
    boolean isText = value instanceof Str || value instanceof Opaque;
    String text = isText ? value.toString() : literal(value);
    ImplicitTuple untagged = new ImplicitTuple(!isText || readsAsText(text), true);
    return new ScalarEvent(null, null, untagged, text, null, null, ScalarStyle.PLAIN);
  }

  private static boolean readsAsText(String text) {
    return Scalars.resolve(text) instanceof Str
        && !text.equals("<<")
        && !text.equals("=")
        && !DATE.matcher(text).matches();
  }

  private static String literal(Value value) {
    String text = value.isNone() ? "null" : value.toString().toLowerCase(Locale.ROOT);
    if (!(value instanceof Real real)) {
      return text;
    }
    if (!Double.isFinite(real.value())) {
      return text.replace("inf", ".inf").replace("nan", ".nan");
    }
    return text.contains(".") ? text : text.replace("e", ".0e");
  }
}

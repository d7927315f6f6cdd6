package io.brine.sls.jinja;

import io.brine.sls.BrineException;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;

/** Salt's {@code xml} filter: a scalar in a mapping is an attribute, and a list repeats its tag. */
final class XmlWriter {
  private final StringBuilder out = new StringBuilder("<?xml version=\"1.0\" ?>\n");

  private XmlWriter() {}

  static String write(Value value) {
    if (!(value instanceof Dict root) || root.size() != 1) {
      throw new BrineException("xml needs a mapping with one key, which names the root element");
    }
    XmlWriter writer = new XmlWriter();
    root.entries().forEach((tag, content) -> writer.element(tag.toString(), content, ""));
    return writer.out.toString();
  }

  private void element(String tag, Value content, String indent) {
    if (!tag.matches("(?U)[\\p{L}_][\\w.:-]*")) {
      throw new BrineException("'" + tag + "' is not a valid XML name");
    }
    if (content instanceof Seq list) {
      list.forEach(item -> element(tag, item, indent));
    } else if (content instanceof Dict dict) {
      elementWithChildren(tag, dict, indent);
    } else {
      out.append(indent + "<" + tag + ">" + escape(content) + "</" + tag + ">\n");
    }
  }

  private void elementWithChildren(String tag, Dict content, String indent) {
    Dict children = new Dict();
    out.append(indent + "<" + tag);
    content
        .entries()
        .forEach(
            (name, value) -> {
              if (value instanceof Dict || value instanceof Seq) {
                children.put(name, value);
              } else {
                out.append(" " + escape(name) + "=\"" + escape(value) + "\"");
              }
            });
    out.append(children.isEmpty() ? "/>\n" : ">\n");
    children.entries().forEach((name, value) -> element(name.toString(), value, indent + " "));
    out.append(children.isEmpty() ? "" : indent + "</" + tag + ">\n");
  }

  private static String escape(Value value) {
    return HtmlFilters.escape(value.toString()).replace("&#34;", "&quot;").replace("&#39;", "'");
  }
}

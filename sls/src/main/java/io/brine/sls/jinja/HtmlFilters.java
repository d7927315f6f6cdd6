package io.brine.sls.jinja;

import io.brine.sls.BrineException;
import io.brine.sls.python.Text;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Jinja's filters for HTML and URLs. */
final class HtmlFilters {
  static final Builtins TABLE = new Builtins();

  private static final Map<String, String> ENTITIES =
      Map.of("amp", "&", "lt", "<", "gt", ">", "quot", "\"", "apos", "'", "nbsp", "\u00a0");
  private static final String LINK =
      "(?<![^\\s(;])(?:(https?://|www\\.)(?:(?!&gt;)\\S)*?|[\\w.+-]+@[\\w-]+\\.[\\w.-]*?\\w)(?=(?:[.,)]|&gt;){0,9}(?:\\s|$))";

  static {
    TABLE.add("escape(s)", call -> escape(call.input(), call.render()));
    TABLE.add("forceescape(value)", call -> escape(new Str(call.text()), call.render()));
    TABLE.add(
        "safe(value)",
        call ->
            call.render()
                .markSafe(
                    call.render().guard().captured(call.render().guard().print(call.input()))));
    TABLE.text("striptags(value)", call -> stripTags(call.text()));
    TABLE.text("urlencode(value)", HtmlFilters::urlEncode);
    TABLE.text("xmlattr(d, autospace)", HtmlFilters::attributes);
    TABLE.text(
        "urlize(value, trim_url_limit, nofollow, target, rel)",
        call ->
            Pattern.compile(LINK)
                .matcher(escape(call.text()))
                .replaceAll(link -> Matcher.quoteReplacement(link(link, call))));
    TABLE.alias("escape", "e");
  }

  private HtmlFilters() {}

  static Value escape(Value value, Render render) {
    return render.isSafe(value) ? value : render.markSafe(new Str(escape(Coerce.text(value))));
  }

  static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&#34;")
        .replace("'", "&#39;");
  }

  private static String stripTags(String html) {
    String text = String.join(" ", Text.words(html.replaceAll("(?s)<!--.*?-->|<[^>]*>", ""), -1));
    return Pattern.compile("&(?:#(\\d{1,6})|#[xX](\\p{XDigit}{1,5})|(\\w+));")
        .matcher(text)
        .replaceAll(entity -> Matcher.quoteReplacement(character(entity)));
  }

  private static String character(MatchResult entity) {
    if (entity.group(3) != null) {
      return ENTITIES.getOrDefault(entity.group(3), entity.group());
    }
    return Character.toString(
        entity.group(1) != null
            ? Integer.parseInt(entity.group(1))
            : Integer.parseInt(entity.group(2), 16));
  }

  private static String urlEncode(Call call) {
    if (!(call.input() instanceof Dict || call.input() instanceof Seq)) {
      return quote(call.input()).replace("+", "%20").replace("%2F", "/");
    }
    List<Value> pairs =
        call.input() instanceof Dict dict ? DictMethods.pairs(dict).items() : call.items();
    return StringMethods.join(
        pairs, "&", pair -> StringMethods.join(Coerce.items(pair), "=", HtmlFilters::quote));
  }

  private static String quote(Value value) {
    return URLEncoder.encode(Coerce.text(value), StandardCharsets.UTF_8)
        .replace("*", "%2A")
        .replace("%7E", "~");
  }

  private static String attributes(Call call) {
    StringJoiner out =
        new StringJoiner(" ", call.flag("autospace", true) ? " " : "", "").setEmptyValue("");
    Coerce.dict(call.input())
        .entries()
        .forEach(
            (name, value) -> {
              if (!name.toString().matches("[^\\s/>=]*")) {
                throw new BrineException("Invalid character in attribute name: " + name.repr());
              }
              if (!value.isNone() && !(value instanceof Undefined)) {
                out.add(escape(name.toString()) + "=\"" + escape(value, call.render()) + "\"");
              }
            });
    return out.toString();
  }

  private static String link(MatchResult link, Call call) {
    String address = link.group();
    if (link.group(1) == null) {
      return "<a href=\"mailto:" + address + "\">" + address + "</a>";
    }
    Set<String> relations =
        new TreeSet<>(
            Text.words(
                call.string("rel", "") + " noopener" + (call.flag("nofollow") ? " nofollow" : ""),
                -1));
    int limit = Math.max(0, call.integer("trim_url_limit", address.length()));
    return "<a href=\""
        + (address.startsWith("www.") ? "https://" : "")
        + address
        + "\" rel=\""
        + escape(String.join(" ", relations))
        + "\""
        + (call.has("target") ? " target=\"" + escape(call.string("target")) + "\"" : "")
        + ">"
        + (address.length() > limit ? address.substring(0, limit) + "..." : address)
        + "</a>";
  }
}

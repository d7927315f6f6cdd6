package io.brine.sls.jinja;

import io.brine.sls.BrineException;
import io.brine.sls.python.PercentFormat;
import io.brine.sls.python.Text;
import io.brine.sls.value.Int;
import io.brine.sls.value.None;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Jinja's filters for text. */
final class TextFilters {
  static final Builtins TABLE = new Builtins();

  static {
    TABLE.add(
        "string(value)", call -> call.input() instanceof Str ? call.input() : new Str(call.text()));
    TABLE.text("lower(s)", call -> call.text().toLowerCase(Locale.ROOT));
    TABLE.text("upper(s)", call -> call.text().toUpperCase(Locale.ROOT));
    TABLE.text("capitalize(s)", call -> Text.capitalize(call.text()));
    TABLE.text(
        "title(s)",
        call ->
            Pattern.compile("(?U)[^-\\s({\\[<]+")
                .matcher(call.text())
                .replaceAll(word -> Matcher.quoteReplacement(Text.capitalize(word.group()))));
    TABLE.text("trim(value, chars)", call -> StringMethods.strip(call, true, true));
    TABLE.text(
        "center(value, width)",
        call -> StringMethods.center(call.text(), call.integer("width", 80), " "));
    TABLE.text(
        "replace(s, old, new, count)",
        call ->
            StringMethods.replace(
                call.text(),
                Coerce.text(call.get("old")),
                Coerce.text(call.get("new")),
                call.integer("count", -1)));
    TABLE.text(
        "format(value, *, **)",
        call ->
            PercentFormat.format(
                call.text(),
                Limits.walkable(
                    call.keywords().isEmpty() ? Seq.tuple(call.rest()) : call.keywords())));
    TABLE.text("indent(s, width, first, blank, indentfirst)", TextFilters::indent);
    TABLE.text("truncate(s, length, killwords, end, leeway)", TextFilters::truncate);
    TABLE.text(
        "wordwrap(s, width, break_long_words, wrapstring, break_on_hyphens)",
        TextFilters::wordWrap);
    TABLE.add(
        "wordcount(s)",
        call -> new Int(Pattern.compile("(?U)\\w+").matcher(call.text()).results().count()));
  }

  private TextFilters() {}

  private static String indent(Call call) {
    String prefix =
        call.get("width", None.NONE) instanceof Str given
            ? given.value()
            : " ".repeat(Limits.chars(call.integer("width", 4)));
    List<String> lines = Text.lines(call.text() + "\n", false);
    StringBuilder out =
        new StringBuilder(call.flag("first") || call.flag("indentfirst") ? prefix : "")
            .append(lines.get(0));
    boolean blank = call.flag("blank");
    for (String line : lines.subList(1, lines.size())) {
      Limits.chars(
          out.append('\n').append(blank || !line.isEmpty() ? prefix : "").append(line).length());
    }
    return out.toString();
  }

  private static String truncate(Call call) {
    String text = call.text();
    String end = call.string("end", "...");
    int length = call.integer("length", 255);
    if (length < Text.length(end)) {
      throw new BrineException("expected length >= " + Text.length(end) + ", got " + length);
    }
    if (Text.length(text) <= length + Math.max(0, call.integer("leeway", 5))) {
      return text;
    }
    String kept = text.substring(0, text.offsetByCodePoints(0, length - Text.length(end)));
    int space = kept.lastIndexOf(' ');
    return (call.flag("killwords") || space < 0 ? kept : kept.substring(0, space)) + end;
  }

  private static String wordWrap(Call call) {
    WordWrap wrap =
        new WordWrap(
            call.integer("width", 79),
            call.flag("break_long_words", true),
            call.flag("break_on_hyphens", true));
    String lineBreak = call.string("wrapstring", "\n");
    return StringMethods.join(
        Text.lines(call.text(), false),
        lineBreak,
        line -> StringMethods.join(wrap.lines(line), lineBreak, part -> part));
  }
}

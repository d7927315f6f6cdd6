package io.brine.sls.jinja;

import io.brine.sls.BrineException;
import io.brine.sls.python.DeepMatch;
import io.brine.sls.python.Glob;
import io.brine.sls.python.PosixPath;
import io.brine.sls.python.Regex;
import io.brine.sls.python.Strftime;
import io.brine.sls.python.Text;
import io.brine.sls.value.Arguments;
import io.brine.sls.value.Bytes;
import io.brine.sls.value.None;
import io.brine.sls.value.Real;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.stream.IntStream;

/** Salt's filters for text. */
final class SaltTextFilters {
  static final Builtins TABLE = new Builtins();

  static {
    TABLE.text(
        "regex_replace(txt, rgx, val, ignorecase, multiline)",
        call -> regex(call).replace(subject(call), call.string("val"), 0).text());
    TABLE.add("regex_search(txt, rgx, ignorecase, multiline)", call -> groups(call, Matcher::find));
    TABLE.add(
        "regex_match(txt, rgx, ignorecase, multiline)", call -> groups(call, Matcher::lookingAt));
    TABLE.text("regex_escape(value)", call -> Regex.escape(call.string("value")));
    TABLE.test("to_bool(val)", call -> toBool(call.input()));
    TABLE.text("quote(txt)", call -> Text.shellQuoted(call.input().isNone() ? "" : call.text()));
    TABLE.text("skip(data)", call -> "");
    TABLE.text("path_join(*, **)", SaltTextFilters::joinPath);
    TABLE.test("contains_whitespace(text)", call -> call.text().chars().anyMatch(Text::isSpace));
    TABLE.text(
        "to_snake_case(camel_input)",
        call ->
            call.text()
                .replaceAll("(?<=\\p{Ll})(?=\\p{Lu})|(?<=.)(?=\\p{Lu}\\p{Ll})", "_")
                .toLowerCase(Locale.ROOT));
    TABLE.text("to_camelcase(snake_input, uppercamel)", SaltTextFilters::camelCase);
    TABLE.add(
        "to_bytes(s, encoding, errors)",
        call -> call.input() instanceof Bytes ? call.input() : BytesMethods.encode(call));
    TABLE.test(
        "check_whitelist_blacklist(value, whitelist, blacklist)",
        call ->
            !isListed(call, "blacklist")
                && (!call.flag("whitelist") || isListed(call, "whitelist")));
    TABLE.text(
        "strftime(date, format)",
        call -> Strftime.format(moment(call.input()), call.string("format", "%Y-%m-%d")));
    TABLE.add("method_call(obj, f_name, *, **)", SaltTextFilters::callMethod);
    TABLE.alias("strftime", "date_format");
  }

  private SaltTextFilters() {}

  static Regex regex(Call call) {
    return Regex.compile(
        call.string("rgx"),
        (call.flag("ignorecase") ? Regex.IGNORECASE : 0)
            | (call.flag("multiline") ? Regex.MULTILINE : 0));
  }

  static CharSequence subject(Call call) {
    return call.render().limits().metered(Coerce.string(call.input()));
  }

  private static Value groups(Call call, Predicate<Matcher> search) {
    Matcher matcher = regex(call).pattern().matcher(subject(call));
    if (!DeepMatch.run(() -> search.test(matcher.reset()))) {
      return None.NONE;
    }
    return Seq.tuple(
        IntStream.rangeClosed(1, matcher.groupCount())
            .mapToObj(group -> Value.of(matcher.group(group)))
            .toList());
  }

  private static boolean toBool(Value value) {
    if (value instanceof Str text) {
      return Set.of("yes", "1", "true").contains(text.value().toLowerCase(Locale.ROOT));
    }
    return Coerce.isInteger(value)
        ? Coerce.integer(value).signum() > 0
        : !(value instanceof Real || value instanceof Undefined) && value.truthy();
  }

  private static String joinPath(Call call) {
    for (String keyword : call.keywords().keys()) {
      if (!keyword.equals("use_posixpath")) {
        throw new BrineException(
            "path_join() got an unexpected keyword argument '" + keyword + "'");
      }
    }
    return PosixPath.normalize(
        StringMethods.join(call.rest(), "/", part -> PosixPath.normalize(Coerce.string(part))));
  }

  private static String camelCase(Call call) {
    List<String> words = Text.split(call.text(), "_", -1);
    int unchanged = call.flag("uppercamel") ? 0 : 1;
    words.subList(unchanged, words.size()).replaceAll(Text::capitalize);
    return String.join("", words);
  }

  private static boolean isListed(Call call, String list) {
    if (!call.flag(list)) {
      return false;
    }
    List<Value> patterns =
        call.get(list) instanceof Str one ? List.of(one) : Coerce.items(call.get(list));
    return patterns.stream()
        .map(Coerce::string)
        .anyMatch(pattern -> matchesGlobOrRegex(pattern, call));
  }

  private static boolean matchesGlobOrRegex(String pattern, Call call) {
    if (Glob.matches(pattern, call.text())) {
      return true;
    }
    Regex regex;
    try {
      regex = Regex.compile(pattern);
    } catch (BrineException e) {
      // Many a glob is no regular expression.
      return false;
    }
    return regex.pattern().matcher(subject(call)).matches();
  }

  /** None or "now", seconds since 1970, or an ISO date with or without a time. */
  private static ZonedDateTime moment(Value date) {
    ZoneId zone = ZoneId.systemDefault();
    String text = Coerce.text(date).strip();
    if (date.isNone() || text.equals("now")) {
      return ZonedDateTime.now(zone);
    }
    try {
      Optional<Value> seconds = NumberFilters.toReal(date);
      if (seconds.isPresent()) {
        return Instant.EPOCH
            .plus(Math.round(Coerce.real(seconds.get()) * 1e6), ChronoUnit.MICROS)
            .atZone(zone);
      }
      String iso = text.replace('/', '-').replace(' ', 'T');
      return (iso.contains("T") ? LocalDateTime.parse(iso) : LocalDate.parse(iso).atStartOfDay())
          .atZone(zone);
    } catch (DateTimeException e) {
      throw new BrineException("Unable to parse '" + text + "' as a date", e);
    }
  }

  private static Value callMethod(Call call) {
    Value method = Access.member(call.input(), call.string("f_name"));
    return method == null
        ? None.NONE
        : Access.call(method, new Arguments(call.rest(), call.keywords()), call.scope());
  }
}

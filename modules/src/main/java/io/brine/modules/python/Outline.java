package io.brine.modules.python;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What an extension offers, as far as its text shows. It lets a call of {@code test.ping} pass a
 * tree's Python by without starting it.
 *
 * @param names the file's own name, and each that it spells out for {@code __virtual__}
 * @param functions the public ones at the top level, by their aliases
 */
public record Outline(Set<String> names, Set<String> functions) {
  private static final Pattern QUOTED = Pattern.compile("['\"](\\w+)['\"]");
  private static final Pattern NAMING =
      Pattern.compile(
          "(?m)^[ \\t]*__virtual(?:name|_aliases)__\\s*(?::[^=\\n]*)?=\\s*(?:[(\\[][^)\\]]*|.*)");
  private static final Pattern VIRTUAL =
      Pattern.compile("(?ms)^def __virtual__\\(.*?(?=^[^\\s#]|\\z)");
  private static final Pattern RETURN = Pattern.compile("\\breturn\\b.*");
  private static final Pattern FUNCTION = Pattern.compile("(?m)^def ([A-Za-z]\\w*)");
  private static final Pattern ALIASES = Pattern.compile("(?m)^__func_alias__\\s*=\\s*\\{[^}]*");

  public static Outline of(String stem, String text) {
    Set<String> names = new TreeSet<>(Set.of(stem));
    Stream.concat(
            matches(NAMING, text), matches(VIRTUAL, text).flatMap(body -> matches(RETURN, body)))
        .forEach(code -> names.addAll(quoted(code)));
    Set<String> functions = new TreeSet<>();
    FUNCTION.matcher(text).results().forEach(found -> functions.add(found.group(1)));
    matches(ALIASES, text).forEach(code -> functions.addAll(quoted(code)));
    return new Outline(names, functions);
  }

  private static Stream<String> matches(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(MatchResult::group);
  }

  private static List<String> quoted(String code) {
    return QUOTED.matcher(code).results().map(found -> found.group(1)).toList();
  }
}

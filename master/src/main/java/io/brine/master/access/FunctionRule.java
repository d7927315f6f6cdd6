package io.brine.master.access;

import io.brine.sls.BrineException;
import io.brine.sls.value.Arguments;
import io.brine.sls.value.Dict;
import io.brine.sls.value.None;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Functions that a user may call. Each pattern is a regular expression that must match whole.
 *
 * @param positional a pattern for each leading argument; None allows any
 * @param keywords a pattern for each of these keywords, which must be given
 */
record FunctionRule(
    Pattern name, List<Optional<Pattern>> positional, Map<String, Pattern> keywords) {
  static final FunctionRule ANY = new FunctionRule(Pattern.compile(".*"), List.of(), Map.of());

  /** Reads a pattern, {@code {PATTERN: {args: [...], kwargs: {...}}}}, or a list of those. */
  static List<FunctionRule> parse(Value written) {
    List<FunctionRule> rules = new ArrayList<>();
    if (written instanceof Seq items) {
      items.forEach(item -> rules.addAll(parse(item)));
    } else if (written instanceof Dict limited) {
      limited.keys().forEach(name -> rules.add(limited(name, limited.get(name, None.NONE))));
    } else {
      rules.add(new FunctionRule(pattern(written), List.of(), Map.of()));
    }
    return rules;
  }

  private static FunctionRule limited(String name, Value written) {
    if (!(written instanceof Dict limits)
        || !List.of("args", "kwargs").containsAll(limits.keys())) {
      throw new BrineException("'" + name + "' may only have 'args' and 'kwargs'");
    }
    List<Optional<Pattern>> positional = new ArrayList<>();
    for (Value item : limits.get("args") instanceof Seq items ? items : new Seq()) {
      positional.add(item.isNone() ? Optional.empty() : Optional.of(pattern(item)));
    }
    Map<String, Pattern> keywords = new HashMap<>();
    limits
        .dict("kwargs")
        .entries()
        .forEach(
            (key, value) ->
                keywords.put(
                    key.toString(), value.isNone() ? Pattern.compile("(?s).*") : pattern(value)));
    return new FunctionRule(pattern(Value.of(name)), positional, keywords);
  }

  static Pattern pattern(Value written) {
    try {
      return Pattern.compile(written.toString());
    } catch (PatternSyntaxException malformed) {
      throw new BrineException(
          written.repr() + " is not a regular expression: " + malformed.getDescription(),
          malformed);
    }
  }

  /**
   * A rule that limits arguments allows no others, since one such as {@code env} could undo the
   * limit.
   */
  boolean allows(String function, Arguments arguments) {
    if (!name.matcher(function).matches()) {
      return false;
    }
    if (positional.isEmpty() && keywords.isEmpty()) {
      return true;
    }
    if (arguments.positional().size() != positional.size()
        || !keywords.keySet().equals(Set.copyOf(arguments.keywords().keys()))) {
      return false;
    }
    for (int at = 0; at < positional.size(); at++) {
      String given = arguments.positional().get(at).toString();
      if (positional.get(at).filter(pattern -> !pattern.matcher(given).matches()).isPresent()) {
        return false;
      }
    }
    return keywords.entrySet().stream()
        .allMatch(
            keyword ->
                keyword
                    .getValue()
                    .matcher(arguments.keywords().text(keyword.getKey(), ""))
                    .matches());
  }
}

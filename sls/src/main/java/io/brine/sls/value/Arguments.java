package io.brine.sls.value;

import java.util.List;

/** The arguments of a call, by position and by keyword. */
public record Arguments(List<Value> positional, Dict keywords) {
  public Arguments {
    positional = List.copyOf(positional);
  }

  public static Arguments of(Value... positional) {
    return new Arguments(List.of(positional), new Dict());
  }

  public static Arguments ofKeywords(Dict keywords) {
    return new Arguments(List.of(), keywords);
  }

  /** These arguments and one more keyword. */
  public Arguments with(String keyword, Value value) {
    return new Arguments(positional, keywords.copy().put(keyword, value));
  }

  /** The form in Salt's events: keywords are a last item, marked with {@code __kwarg__}. */
  public Seq toSaltList() {
    Seq list = Seq.copyOf(positional);
    return keywords.isEmpty() ? list : list.add(keywords.copy().put("__kwarg__", true));
  }
}

package io.brine.sls.render;

import io.brine.sls.value.Dict;
import io.brine.sls.value.Value;

/** A renderer that a {@code #!a|b} line can name, beside jinja, yaml, json and text. */
@FunctionalInterface
public interface Stage {
  /**
   * The input is what the stage before gave: text as a {@code Str}, or data. The argument is what
   * follows the name in the {@code #!} line.
   */
  Value render(Value input, String argument, Template template, Dict variables);
}

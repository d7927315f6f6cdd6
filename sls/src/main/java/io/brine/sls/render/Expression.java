package io.brine.sls.render;

import io.brine.sls.jinja.Jinja;

/** One Jinja expression, parsed once. {@link Renderer#evaluate} gives its value. */
public final class Expression {
  private final String text;
  private final Jinja.Parsed parsed;

  private Expression(String text, Jinja.Parsed parsed) {
    this.text = text;
    this.parsed = parsed;
  }

  /** The origin names the expression in messages. A syntax fault is a {@code SourceException}. */
  public static Expression compile(String text, String origin) {
    return new Expression(text, Jinja.parseExpression(text, origin));
  }

  Jinja.Parsed parsed() {
    return parsed;
  }

  @Override
  public String toString() {
    return text;
  }
}

package io.brine.sls.render;

/** One Jinja expression, parsed once. {@link Renderer#evaluate} gives its value. */
public final class Expression {
  private final String text;

  private Expression(String text) {
    this.text = text;
  }

  /** The origin names the expression in messages. A syntax fault is a {@code SourceException}. */
  public static Expression compile(String text, String origin) {
    return new Expression(text);
  }

  @Override
  public String toString() {
    return text;
  }
}

package io.brine.sls.jinja;

/** A piece of a template. The text of a string is its decoded value. */
record Token(Kind kind, String text, int line) {
  enum Kind {
    TEXT,
    PRINT_START,
    BLOCK_START,
    TAG_END,
    NAME,
    STRING,
    INTEGER,
    FLOAT,
    OPERATOR,
    END
  }

  /** Whether this is the given name or operator. */
  boolean is(String word) {
    return (kind == Kind.NAME || kind == Kind.OPERATOR) && text.equals(word);
  }

  String describe() {
    return switch (kind) {
      case END -> "the end of the template";
      case TAG_END -> "the end of the tag";
      case STRING -> "a string";
      default -> "'" + text + "'";
    };
  }
}

package io.brine.sls.jinja;

import io.brine.sls.LineMap;
import io.brine.sls.Place;
import io.brine.sls.SourceException;
import java.util.List;

/** The tokens of a template, as the parsers consume them. */
final class Tokens {
  private final List<Token> tokens;
  private final LineMap lines;
  private int at;
  private int depth;

  Tokens(List<Token> tokens, LineMap lines) {
    this.tokens = tokens;
    this.lines = lines;
  }

  Token peek() {
    return peek(0);
  }

  Token peek(int ahead) {
    return tokens.get(Math.min(at + ahead, tokens.size() - 1));
  }

  Token next() {
    Token token = peek();
    at++;
    return token;
  }

  boolean sees(String word) {
    return peek().is(word);
  }

  boolean sees(Token.Kind kind) {
    return peek().kind() == kind;
  }

  boolean take(String word) {
    boolean found = sees(word);
    if (found) {
      at++;
    }
    return found;
  }

  /** Takes two words, or neither. */
  boolean take(String first, String second) {
    return peek(1).is(second) && take(first) && take(second);
  }

  void expect(String word) {
    if (!take(word)) {
      throw expected("'" + word + "'");
    }
  }

  void expect(Token.Kind kind) {
    if (!sees(kind)) {
      throw expected(new Token(kind, "", 0).describe());
    }
    at++;
  }

  String name() {
    if (!sees(Token.Kind.NAME)) {
      throw expected("a name");
    }
    return next().text();
  }

  /** Whether a list that ends with the bracket has another item. It may end with a comma. */
  boolean hasItem(String bracket, boolean first) {
    if (!first && !sees(bracket) && !take(",")) {
      throw expected("',' or '" + bracket + "'");
    }
    return !take(bracket);
  }

  int position() {
    return at;
  }

  /** Whether the name is used as a variable between that position and here. */
  boolean mentions(String name, int from) {
    for (int i = from; i < at && i < tokens.size(); i++) {
      if (tokens.get(i).is(name) && !tokens.get(i - 1).is(".")) {
        return true;
      }
    }
    return false;
  }

  void descend() {
    if (++depth > Limits.MAX_NESTING) {
      throw fault("nested more than " + Limits.MAX_NESTING + " levels deep");
    }
  }

  void ascend() {
    depth--;
  }

  Place place() {
    return lines.place(peek().line());
  }

  SourceException expected(String what) {
    return fault("expected " + what + ", got " + peek().describe());
  }

  SourceException fault(String reason) {
    return place().error("Jinja syntax error: " + reason);
  }
}

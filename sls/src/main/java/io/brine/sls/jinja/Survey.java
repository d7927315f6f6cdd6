package io.brine.sls.jinja;

import io.brine.sls.BrineException;
import io.brine.sls.SourceException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a template names, in every branch, found without rendering it. A name that is computed is
 * not seen.
 *
 * @param faults its syntax error, and the filters and tests that do not exist
 */
public record Survey(List<SourceException> faults, List<FunctionCall> calls, List<Import> imports) {
  private static final Set<String> IMPORTING =
      Set.of("import", "from", "include", "extends", "import_yaml", "import_json", "import_text");

  /** A use of {@code salt['module.function']}, with the keywords that it passes. */
  public record FunctionCall(int line, String function, List<String> keywords) {}

  /** Another file that it reads as a template. The path is as written. */
  public record Import(int line, String path) {}

  public static Survey of(String path, String text, Syntax syntax) {
    Survey survey = new Survey(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    try {
      for (Tokens tokens = Lexer.template(path, text, syntax);
          !tokens.sees(Token.Kind.END);
          tokens.next()) {
        survey.look(path, tokens);
      }
      new TemplateParser(Lexer.template(path, text, syntax)).template();
    } catch (SourceException e) {
      survey.faults.add(e);
    }
    return survey;
  }

  private void look(String path, Tokens tokens) {
    Token token = tokens.peek();
    boolean opensTag = token.kind() == Token.Kind.BLOCK_START;
    try {
      if (token.is("|") || (opensTag && tokens.peek(1).is("filter"))) {
        nameAt(tokens, opensTag ? 2 : 1).ifPresent(Library::filter);
      } else if (token.is("is")) {
        nameAt(tokens, tokens.peek(1).is("not") ? 2 : 1).ifPresent(Library::test);
      }
    } catch (BrineException e) {
      faults.add(new SourceException(path, token.line(), String.valueOf(e.getMessage())));
    }
    if (tokens.peek(1).is("salt") && !token.is(".")) {
      callAt(tokens).ifPresent(calls::add);
    }
    if (opensTag
        && IMPORTING.contains(tokens.peek(1).text())
        && isWholeString(tokens, 2)
        && !tokens.peek(3).is("ignore")) {
      imports.add(new Import(token.line(), tokens.peek(2).text()));
    }
  }

  private static boolean isWholeString(Tokens tokens, int at) {
    return tokens.peek(at).kind() == Token.Kind.STRING
        && tokens.peek(at + 1).kind() != Token.Kind.OPERATOR;
  }

  private static Optional<String> nameAt(Tokens tokens, int at) {
    return Optional.of(tokens.peek(at))
        .filter(token -> token.kind() == Token.Kind.NAME)
        .map(Token::text);
  }

  private static Optional<FunctionCall> callAt(Tokens tokens) {
    int line = tokens.peek(1).line();
    if (tokens.peek(2).is("[")
        && tokens.peek(3).kind() == Token.Kind.STRING
        && tokens.peek(4).is("]")) {
      return Optional.of(new FunctionCall(line, tokens.peek(3).text(), keywordsAt(tokens, 5)))
          .filter(call -> call.function().contains("."));
    }
    if (tokens.peek(2).is(".") && tokens.peek(4).is(".") && tokens.peek(6).is("(")) {
      return Optional.of(
          new FunctionCall(
              line, tokens.peek(3).text() + "." + tokens.peek(5).text(), keywordsAt(tokens, 6)));
    }
    return Optional.empty();
  }

  private static List<String> keywordsAt(Tokens tokens, int start) {
    List<String> keywords = new ArrayList<>();
    int depth = tokens.peek(start).is("(") ? 1 : 0;
    for (int at = start + 1; depth > 0 && tokens.peek(at).kind() != Token.Kind.END; at++) {
      Token token = tokens.peek(at);
      if (token.is("(") || token.is(")")) {
        depth += token.is("(") ? 1 : -1;
      } else if (depth == 1 && tokens.peek(at + 1).is("=")) {
        keywords.add(token.text());
      }
    }
    return keywords;
  }
}

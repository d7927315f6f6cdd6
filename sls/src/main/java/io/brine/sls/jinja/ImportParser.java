package io.brine.sls.jinja;

import io.brine.sls.Place;
import java.util.LinkedHashMap;
import java.util.Map;

/** Parses the tags that use another file. */
final class ImportParser {
  private final Tokens tokens;
  private final ExpressionParser expressions;

  ImportParser(Tokens tokens, ExpressionParser expressions) {
    this.tokens = tokens;
    this.expressions = expressions;
  }

  Statement include(Place place) {
    return new Imports.Include(
        place, expressions.expression(), tokens.take("ignore", "missing"), withContext(true));
  }

  Statement importAs(Place place, String format) {
    Expr name = expressions.expression();
    tokens.expect("as");
    return new Imports.Import(place, name, format, tokens.name(), withContext(false));
  }

  Statement from(Place place) {
    Expr name = expressions.expression();
    tokens.expect("import");
    Map<String, String> aliases = new LinkedHashMap<>();
    do {
      if (tokens.peek(1).is("context")) {
        break;
      }
      String exported = tokens.name();
      if (exported.startsWith("_")) {
        throw tokens.fault("names starting with an underline can not be imported");
      }
      aliases.put(tokens.take("as") ? tokens.name() : exported, exported);
    } while (tokens.take(","));
    return new Imports.From(place, name, aliases, withContext(false));
  }

  private boolean withContext(boolean byDefault) {
    return tokens.take("with", "context") || (!tokens.take("without", "context") && byDefault);
  }
}

package io.brine.sls.graph;

import io.brine.sls.BrineException;
import java.util.List;

/**
 * Everything that is wrong with a tree, found before any state ran. Salt returns such errors as a
 * list.
 */
public final class CompileException extends BrineException {
  private final String[] errors;

  public CompileException(List<String> errors) {
    super(String.join("\n", errors));
    this.errors = errors.toArray(String[]::new);
  }

  public CompileException(String error) {
    this(List.of(error));
  }

  public List<String> errors() {
    return List.of(errors);
  }
}

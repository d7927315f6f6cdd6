package io.brine.cli.options;

import io.brine.sls.BrineException;

/** A command line that cannot be obeyed. Nothing has run. */
public final class UsageException extends BrineException {
  public UsageException(String message) {
    super(message);
  }
}

package io.brine.modules.api;

import io.brine.sls.BrineException;

/** A function was called with arguments that it cannot take. */
public class InvocationException extends BrineException {
  public InvocationException(String message) {
    super(message);
  }
}

package io.brine.minion.link;

import io.brine.sls.BrineException;

/** No master can answer just now. */
public final class MasterAwayException extends BrineException {
  MasterAwayException(String message, Throwable cause) {
    super(message, cause);
  }
}

package io.brine.sls;

/** A failure that the user can mend. Its message is shown as it is, with no stack trace. */
public class BrineException extends RuntimeException {
  public BrineException(String message) {
    super(message);
  }

  public BrineException(String message, Throwable cause) {
    super(message, cause);
  }
}

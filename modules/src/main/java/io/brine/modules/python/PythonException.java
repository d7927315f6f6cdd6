package io.brine.modules.python;

import io.brine.modules.api.InvocationException;
import io.brine.sls.BrineException;
import io.brine.sls.value.Dict;

/** Python code raised an exception. */
final class PythonException extends BrineException {
  private final String kind;
  private final int line;
  private final String traceback;

  PythonException(Dict reply) {
    super(reply.text("message", ""));
    kind = reply.text("error", "");
    line = Integer.parseInt(reply.text("line", "0"));
    traceback = reply.text("traceback", "");
  }

  /** The last line of the user's file that it passed, or 0. */
  int line() {
    return line;
  }

  String reason() {
    return String.valueOf(getMessage());
  }

  /** As a function's failure. Only one that the author did not foresee comes with its traceback. */
  BrineException asFailure(String introduction) {
    return switch (kind) {
      case "invocation" -> new InvocationException(reason());
      case "exception" -> new BrineException(introduction + traceback, this);
      default -> this;
    };
  }

  /** Whether it is only that {@code __virtual__} said no. */
  static boolean isDeclined(BrineException fault) {
    return fault instanceof PythonException raised && raised.kind.equals("declined");
  }
}

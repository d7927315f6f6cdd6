package io.brine.sls;

/** A fault at a known place in one of the user's files. */
public class SourceException extends BrineException {
  private final String file;
  private final int line;
  private final String reason;
  private final String context;

  /**
   * The line counts from 1, and is 0 if unknown. The context is an excerpt or chain of includes.
   */
  public SourceException(String file, int line, String reason, String context) {
    super(
        file
            + (line > 0 ? ", line " + line : "")
            + ": "
            + reason
            + (context.isEmpty() ? "" : "\n" + context));
    this.file = file;
    this.line = line;
    this.reason = reason;
    this.context = context;
  }

  public SourceException(String file, int line, String reason) {
    this(file, line, reason, "");
  }

  public String file() {
    return file;
  }

  public int line() {
    return line;
  }

  public String context() {
    return context;
  }

  public String reason() {
    return reason;
  }
}

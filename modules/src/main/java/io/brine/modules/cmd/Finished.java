package io.brine.modules.cmd;

import io.brine.modules.process.Command;
import io.brine.sls.BrineException;
import io.brine.sls.value.Dict;
import io.brine.sls.value.None;
import io.brine.sls.value.Value;

/**
 * A command's result as Salt reports it.
 *
 * @param cut whether some of its output was dropped
 */
record Finished(
    long pid,
    int retcode,
    String stdout,
    String stderr,
    boolean timedOut,
    boolean background,
    boolean cut) {
  /** For a function whose answer is the output, a part of which must not pass for all of it. */
  Finished whole() {
    if (cut) {
      throw new BrineException(
          "The command ended with return code "
              + retcode
              + ", but its output is over the limit of "
              + (Command.DEFAULT_OUTPUT_LIMIT >> 20)
              + " MiB; send it to a file");
    }
    return this;
  }

  Dict toDict() {
    return new Dict()
        .put("pid", pid)
        .put("retcode", background ? None.NONE : Value.of(retcode))
        .put("stdout", stdout)
        .put("stderr", stderr);
  }
}

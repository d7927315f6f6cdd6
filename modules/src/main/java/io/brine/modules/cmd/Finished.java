package io.brine.modules.cmd;

import io.brine.sls.value.Dict;
import io.brine.sls.value.None;
import io.brine.sls.value.Value;

/** A command's result as Salt reports it. */
record Finished(
    long pid, int retcode, String stdout, String stderr, boolean timedOut, boolean background) {
  Dict toDict() {
    return new Dict()
        .put("pid", pid)
        .put("retcode", background ? None.NONE : Value.of(retcode))
        .put("stdout", stdout)
        .put("stderr", stderr);
  }
}

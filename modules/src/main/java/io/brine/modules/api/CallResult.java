package io.brine.modules.api;

import io.brine.sls.value.Bool;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;

/**
 * How a function ended, as a job's return reports it.
 *
 * @param output the outputter that suits the value, or empty
 * @param returned false if the function was missing or threw, and the value is the message
 */
public record CallResult(Value value, int retcode, String output, boolean returned) {
  /** A mapping whose {@code result} or {@code success} is false has failed, as in Salt. */
  static CallResult of(Value value, String output) {
    boolean failed =
        value instanceof Dict mapping
            && !(mapping.get("result", Bool.TRUE).truthy()
                && mapping.get("success", Bool.TRUE).truthy());
    return new CallResult(value, failed ? 1 : 0, output, true);
  }

  public static CallResult failure(String message) {
    return new CallResult(new Str(message), 1, "nested", false);
  }

  public boolean success() {
    return retcode == 0;
  }
}

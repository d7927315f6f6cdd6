package io.brine.reactor;

import io.brine.sls.value.Arguments;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Value;
import java.util.Locale;

/**
 * One call that a rule file asks for.
 *
 * @param file the rule file
 * @param id the ID of its block in that file
 * @param target a text or a list for a local reaction, and None for the others
 * @param options for a local reaction, how to send it: {@code batch}, {@code timeout} and the like
 */
public record Reaction(
    String file,
    String id,
    Kind kind,
    String function,
    Value target,
    String targetType,
    Arguments arguments,
    Dict options) {

  /** Where the function runs. */
  public enum Kind {
    /** An execution function on the targeted minions. */
    LOCAL,
    RUNNER,
    WHEEL,
    /** An execution function on the master. */
    CALLER;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}

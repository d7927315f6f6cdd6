package io.brine.sls.target;

import io.brine.sls.BrineException;
import io.brine.sls.python.MeteredText;
import io.brine.sls.python.Regex;
import java.util.function.Predicate;

/** Matches the start of a text, and gives up on an expression that backtracks without end. */
record BoundedRegex(Regex regex) implements Predicate<String> {
  private static final int MAX_READS = 10_000_000;

  @Override
  public boolean test(String text) {
    try {
      // Not matchesStart, which would retry on a large stack: a target must be refused quickly.
      return regex
          .pattern()
          .matcher(new MeteredText(text, MAX_READS, BoundedRegex::giveUp))
          .lookingAt();
    } catch (StackOverflowError e) {
      throw new BrineException("The target's regular expression repeats too deeply", e);
    }
  }

  private static void giveUp() {
    throw new BrineException(
        "The target's regular expression takes more than " + MAX_READS + " steps on one value");
  }
}

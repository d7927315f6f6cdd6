package io.brine.sls.target;

import io.brine.sls.BrineException;
import io.brine.sls.python.Regex;
import java.util.function.Predicate;

/** Matches the start of a text, and gives up on an expression that backtracks without end. */
record BoundedRegex(Regex regex) implements Predicate<String> {
  private static final int MAX_READS = 10_000_000;

  @Override
  public boolean test(String text) {
    try {
      return regex.matchesStart(new Metered(text));
    } catch (StackOverflowError e) {
      throw new BrineException("The target's regular expression repeats too deeply", e);
    }
  }

  private static final class Metered implements CharSequence {
    private final String text;
    private int reads;

    Metered(String text) {
      this.text = text;
    }

    @Override
    public char charAt(int index) {
      if (++reads > MAX_READS) {
        throw new BrineException(
            "The target's regular expression takes more than " + MAX_READS + " steps on one value");
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}

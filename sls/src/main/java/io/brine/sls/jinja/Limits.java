package io.brine.sls.jinja;

import io.brine.sls.BrineException;
import io.brine.sls.python.MeteredText;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.time.Duration;
import java.util.Collection;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The bounds of a render, and the work and time that one has used. */
final class Limits {
  static final int MAX_NESTING = 100;
  static final int MAX_CALL_DEPTH = 150;
  static final int MAX_DATA_DEPTH = 250;
  static final int MAX_STEPS = 10_000_000;
  static final int MAX_ITEMS = 1_000_000;
  static final int MAX_CHARS = 64 << 20;
  static final int MAX_INTEGER_BITS = 1 << 16;
  private static final int REGEX_READS_PER_STEP = 32;

  private final @Nullable Duration budget;
  private final long started = System.nanoTime();
  private int steps;
  private int depth;

  Limits(@Nullable Duration budget) {
    this.budget = budget;
  }

  void step() {
    if (++steps > MAX_STEPS) {
      throw new BrineException("the template took more than " + MAX_STEPS + " steps");
    }
    if (budget != null && System.nanoTime() - started > budget.toNanos()) {
      throw new BrineException(
          "the template took longer than its budget of " + budget.toMillis() + " ms");
    }
    if (Thread.currentThread().isInterrupted()) {
      throw new BrineException("the render was interrupted");
    }
  }

  /** Runs a macro, include or import. */
  <T> T nested(Supplier<T> work) {
    step();
    if (depth >= MAX_CALL_DEPTH) {
      throw new BrineException(
          "macros, imports and includes nest more than " + MAX_CALL_DEPTH + " levels deep");
    }
    depth++;
    try {
      return work.get();
    } finally {
      depth--;
    }
  }

  /** Text whose reading counts as steps, which ends a regular expression that backtracks. */
  CharSequence metered(String text) {
    return new MeteredText(text, REGEX_READS_PER_STEP, this::step);
  }

  static int chars(long count) {
    if (count > MAX_CHARS) {
      throw new BrineException("the text would be longer than " + MAX_CHARS + " characters");
    }
    return (int) Math.max(0, count);
  }

  static int items(long count) {
    if (count > MAX_ITEMS) {
      throw new BrineException("the list would have more than " + MAX_ITEMS + " items");
    }
    return (int) Math.max(0, count);
  }

  /** Refuses data that holds itself, or one part so often that a walk through it would not end. */
  static Value walkable(Value value) {
    weigh(value, 0);
    return value;
  }

  private static long weigh(Value value, int depth) {
    if (value instanceof Dict dict) {
      return weighAll(dict.entries().keySet(), depth) + weighAll(dict.entries().values(), depth);
    }
    if (value instanceof Seq list) {
      return weighAll(list.items(), depth);
    }
    return value instanceof Str text ? text.value().length() : 0;
  }

  private static long weighAll(Collection<Value> values, int depth) {
    if (depth > MAX_DATA_DEPTH) {
      throw new BrineException(
          "the data holds itself, or nests more than " + MAX_DATA_DEPTH + " levels deep");
    }
    long chars = 0;
    for (Value value : values) {
      chars = chars(chars + weigh(value, depth + 1) + "'', ".length());
    }
    return chars;
  }
}

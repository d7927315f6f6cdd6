package io.brine.modules.state;

import io.brine.modules.api.JobContext;
import io.brine.modules.api.StateResult;
import io.brine.sls.value.Bool;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Int;
import io.brine.sls.value.Real;
import io.brine.sls.value.Value;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;

/**
 * A state's {@code retry} argument. The interval, and the most that is added to it at random, are
 * in seconds.
 */
public record Retry(long attempts, boolean until, double interval, double splay) {
  /** Comments of the earliest attempts are kept up to this length. */
  private static final int MAX_HISTORY = 64 * 1024;

  /** As in Salt, a part that is missing or has the wrong type takes its default. */
  public static Retry of(Value written) {
    Dict parts = written instanceof Dict mapping ? mapping : new Dict();
    return new Retry(
        (long) number(parts, "attempts", 2),
        parts.get("until") != Bool.FALSE,
        number(parts, "interval", 30),
        number(parts, "splay", 0));
  }

  private static double number(Dict parts, String key, double fallback) {
    Value value = parts.get(key);
    if (value instanceof Int whole) {
      return (double) Math.max(0, whole.value());
    }
    return value instanceof Real real ? Math.max(0, real.value()) : fallback;
  }

  StateResult run(JobContext job, Supplier<StateResult> attempt) {
    StateResult result = attempt.get();
    if (job.test()) {
      return result.withComment(result.comment() + "  " + prediction());
    }
    StringBuilder history = new StringBuilder();
    for (long made = 1;
        made < attempts && result.status() != StateResult.Status.of(Value.of(until));
        made++) {
      if (history.length() < MAX_HISTORY) {
        history.append(
            "Attempt "
                + made
                + ": Returned a result of \""
                + result.status().toValue()
                + "\", with the following comment: \""
                + result.comment()
                + "\"\n");
      }
      job.sleep(
          Duration.ofMillis(
              (long) (1000 * (interval + splay * ThreadLocalRandom.current().nextDouble()))));
      result = attempt.get();
    }
    return result.withComment(history + result.comment());
  }

  private String prediction() {
    return "The state would be retried every %s seconds (with a splay of up to %s seconds) a maximum of %s times or until a result of %s is returned"
        .formatted(seconds(interval), seconds(splay), attempts, Value.of(until));
  }

  private static Value seconds(double amount) {
    return amount == Math.rint(amount) ? Value.of((long) amount) : Value.of(amount);
  }
}

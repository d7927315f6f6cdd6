package io.brine.master.dispatch;

import io.brine.master.history.JobCache;
import io.brine.master.history.Listing;
import io.brine.master.history.Run;
import io.brine.schemas.RunStatus;
import io.brine.worker.engine.DispatchSettings;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** Says why runs wait, under one state of the pause and the limits. */
public record WaitReasons(Pause pause, DispatchSettings settings, JobCache cache) {
  public static WaitReasons now(Control control, JobCache cache) {
    return new WaitReasons(control.pause(), control.settings(), cache);
  }

  /** Why the run waits, or ended as it did; empty if it is at work or has succeeded. */
  public String of(Run run) {
    if (run.ended()) {
      return run.reason();
    }
    if (pause.holds(run)) {
      return pause.describe();
    }
    if (run.held()) {
      return "paused by an operator; state.resume " + run.jid() + " continues it";
    }
    if (run.status() == RunStatus.QUEUED) {
      return ofQueued(run.listing());
    }
    return run.runningSteps().stream()
        .map(index -> run.step(index).state().getReason())
        .filter(reason -> !reason.isEmpty())
        .collect(Collectors.joining("; "));
  }

  private String ofQueued(Listing listing) {
    String key = listing.admission().concurrencyKey();
    int limit = listing.admission().concurrencyLimit();
    String turn = "waiting for its turn on concurrency key '" + key + "' (limit " + limit + ")";
    if (!key.isEmpty() && (cache.runningWithKey(key) >= limit || !listing.dispatched())) {
      return turn;
    }
    String slot = "waiting for a slot: max_runs_per_partition is " + settings.maxRunsPerPartition();
    double rate =
        DoubleStream.of(settings.rate(), settings.drainRate())
            .filter(each -> each > 0)
            .min()
            .orElse(0);
    return slot
        + (rate > 0 ? ", and the rate is " + rate + " starts a second" : "")
        + (key.isEmpty() ? "" : "; or " + turn);
  }
}

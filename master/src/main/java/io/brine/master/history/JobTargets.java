package io.brine.master.history;

import io.brine.schemas.Output;
import io.brine.schemas.TargetState;
import io.brine.schemas.TargetStatus;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The targets of one job, in the order of the rollout. Each change takes constant time. */
final class JobTargets {
  private final int step;
  private final Map<String, Target> targets = new LinkedHashMap<>();
  private int done;
  private int running;
  private int failed;

  JobTargets(int step) {
    this.step = step;
  }

  int step() {
    return step;
  }

  @Nullable Target get(String minion) {
    return targets.get(minion);
  }

  /**
   * Applies a record to one of its minions, keeping what an earlier record said and this one omits.
   */
  Target update(String minion, TargetState state, @Nullable Output output) {
    Target before = targets.get(minion);
    Target after =
        new Target(
            minion,
            state.getStatus(),
            state.getReason(),
            state.getPid(),
            output,
            state.getChanged());
    if (before != null) {
      count(before, -1);
      after =
          new Target(
              minion,
              after.status(),
              // The return of a job that was killed for its timeout must not hide why.
              after.reason().isEmpty() && after.status() == before.status()
                  ? before.reason()
                  : after.reason(),
              after.pid() == 0 ? before.pid() : after.pid(),
              output == null ? before.output() : output,
              after.changed() || before.changed());
    }
    count(after, 1);
    targets.put(minion, after);
    return after;
  }

  List<Target> all() {
    return List.copyOf(targets.values());
  }

  Counts counts() {
    return new Counts(targets.size(), done, running, failed);
  }

  private void count(Target target, int sign) {
    done += target.ended() ? sign : 0;
    running += target.status() == TargetStatus.RUNNING ? sign : 0;
    failed += target.failed() ? sign : 0;
  }
}

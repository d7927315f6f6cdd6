package io.brine.modules.python;

import io.brine.modules.api.CallContext;
import io.brine.modules.api.FunctionTable;
import io.brine.modules.api.JobContext;

/** What a Python runner reaches as {@code __salt__}, and on whose behalf. */
public record RunnerScope(FunctionTable runners, CallContext caller) {
  /** Makes the job one in which a Python runner can be called. */
  public JobContext enter(JobContext job) {
    job.cached(RunnerScope.class, () -> this);
    return job;
  }

  /** The scope that the job has entered, or one without runners. */
  public static RunnerScope of(JobContext job) {
    return job.cached(RunnerScope.class, () -> new RunnerScope(FunctionTable.of(), job));
  }
}

package io.brine.master.history;

import io.brine.schemas.Output;
import io.brine.schemas.TargetStatus;
import org.jspecify.annotations.Nullable;

/**
 * Where one minion stands in a job.
 *
 * @param output its return, to be read with {@link JobCache#read}
 */
public record Target(
    String minion,
    TargetStatus status,
    String reason,
    long pid,
    @Nullable Output output,
    boolean changed) {
  public boolean ended() {
    return status != TargetStatus.PENDING && status != TargetStatus.RUNNING;
  }

  /** Whether it has ended, and badly; a skipped minion has not failed. */
  public boolean failed() {
    return ended() && status != TargetStatus.SUCCEEDED && status != TargetStatus.SKIPPED;
  }
}

package io.brine.worker.engine;

import io.brine.schemas.Approval;
import io.brine.schemas.Cancel;
import io.brine.schemas.EventWait;
import io.brine.schemas.RemoteCall;
import io.brine.schemas.RunStatus;
import io.brine.schemas.engine.JobEntry;
import io.brine.schemas.engine.RunEntry;
import io.brine.schemas.engine.Stage;
import io.brine.schemas.engine.StepEntry;
import io.brine.schemas.engine.StepPhase;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;

/**
 * Ends runs on an operator's word. A cancelled run keeps its key until its running minions are
 * done.
 */
final class Cancellation {
  private Cancellation() {}

  /** Gives the reason if there is nothing to cancel. */
  static String cancel(Turn turn, Cancel cancel, String user) {
    RunEntry run = turn.draft.find(Table.RUNS, cancel.getJid());
    if (run == null || run.getStage() == Stage.ENDED) {
      return run != null && run.getStatus() == RunStatus.CANCELLED
          ? ""
          : "Job " + cancel.getJid() + " has already ended";
    }
    cancel(turn, run, cancel.getKill(), by("cancelled", user));
    return "";
  }

  static List<String> delete(Turn turn, List<String> jids, String user) {
    List<RunEntry> unstarted = new ArrayList<>();
    for (String jid : new LinkedHashSet<>(jids)) {
      RunEntry run = turn.draft.find(Table.RUNS, jid);
      if (run != null && run.getStatus() == RunStatus.QUEUED) {
        unstarted.add(run);
      }
    }
    // The latest first, so that deleting one does not pass its key to the next on the list.
    unstarted.sort(Comparator.comparingLong(RunEntry::getSequence).reversed());
    for (RunEntry run : unstarted) {
      Runs.conclude(turn, run, RunStatus.DELETED, by("deleted", user), null);
    }
    return unstarted.stream().map(RunEntry::getJid).sorted().toList();
  }

  static String by(String action, String user) {
    return user.isEmpty() ? action : action + " by " + user;
  }

  private static void cancel(Turn turn, RunEntry run, boolean kill, String reason) {
    if (run.getStage() != Stage.WINDING_DOWN) {
      Runs.conclude(turn, run, RunStatus.CANCELLED, reason, null);
    }
    if (!run.getPlanTask().isEmpty()) {
      turn.draft.remove(Table.TASKS, run.getPlanTask());
      run.setPlanTask("");
    }
    for (RunEntry child : ChildRuns.active(turn, run)) {
      cancel(turn, child, kill, reason);
    }
    for (int index : run.getOpen()) {
      cancelStep(turn, turn.step(run.getJid(), index), kill, reason);
    }
  }

  private static void cancelStep(Turn turn, StepEntry step, boolean kill, String reason) {
    boolean working = step.getPhase() == StepPhase.WORKING;
    Object action = turn.planned(step).getAction();
    if (working && action instanceof RemoteCall) {
      JobEntry job = turn.draft.get(Table.JOBS, step.getJids().get(0));
      Jobs.halt(turn, job, reason);
      Targets.revokeAll(turn, job, kill, reason);
      Jobs.proceed(turn, job);
    } else if (!working || action instanceof EventWait || action instanceof Approval) {
      turn.draft.remove(Table.TASKS, step.getTask());
      Steps.finish(
          turn,
          step,
          step.getStartedAt() == 0 ? Ending.notReached(reason) : Ending.cancelled(reason));
    }
  }
}

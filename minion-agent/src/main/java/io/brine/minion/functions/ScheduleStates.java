package io.brine.minion.functions;

import io.brine.minion.functions.ScheduleFunctions.Options;
import io.brine.modules.api.Default;
import io.brine.modules.api.Exposed;
import io.brine.modules.api.JobContext;
import io.brine.modules.api.Keywords;
import io.brine.modules.api.StateResult;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Value;
import java.util.Optional;

/** States for schedule entries. */
final class ScheduleStates {
  private final ScheduleFunctions schedule;

  /** The arguments that say how, not what. */
  record Keeping(@Default("true") boolean persist, boolean offline) {
    Options in(JobContext job) {
      return new Options(job.test(), persist, offline);
    }
  }

  ScheduleStates(Agent agent) {
    schedule = new ScheduleFunctions(agent);
  }

  @Exposed(
      name = "schedule.present",
      doc = "Makes an entry exactly what its arguments say; they are those of schedule.add.")
  StateResult present(JobContext job, String name, Keeping keeping, @Keywords Dict kwargs) {
    Optional<Dict> old = schedule.find(job, name);
    if (old.isEmpty()) {
      return Reply.asState(
          schedule.add(job, name, keeping.in(job), kwargs),
          job.test(),
          "Adding new job " + name + " to schedule");
    }
    Dict reply = schedule.replace(job, name, old.get(), kwargs, keeping.in(job));
    return reply.flag("changes")
        ? Reply.asState(reply, job.test(), "Modifying job " + name + " in schedule")
        : StateResult.from(reply);
  }

  @Exposed(name = "schedule.absent", doc = "Removes an entry.")
  StateResult absent(JobContext job, String name, Keeping keeping, @Keywords Dict kwargs) {
    if (schedule.find(job, name).isEmpty()) {
      return notPresent(name);
    }
    return Reply.asState(
        schedule.delete(job, name, keeping.in(job)),
        job.test(),
        "Removed job " + name + " from schedule");
  }

  @Exposed(name = "schedule.enabled", doc = "Lets an entry run.")
  StateResult enabled(JobContext job, String name, Keeping keeping) {
    return switched(job, name, true, keeping.in(job));
  }

  @Exposed(name = "schedule.disabled", doc = "Keeps an entry from running.")
  StateResult disabled(JobContext job, String name, Keeping keeping) {
    return switched(job, name, false, keeping.in(job));
  }

  private StateResult switched(JobContext job, String name, boolean on, Options options) {
    Optional<Dict> entry = schedule.find(job, name);
    if (entry.isEmpty()) {
      return notPresent(name);
    }
    if (entry.get().get("enabled", Value.of(true)).truthy() == on) {
      return StateResult.unchanged("Job " + name + " in correct state");
    }
    Dict reply =
        on ? schedule.enableJob(job, name, options) : schedule.disableJob(job, name, options);
    return Reply.asState(
        reply, job.test(), (on ? "Enabled" : "Disabled") + " job " + name + " from schedule");
  }

  private static StateResult notPresent(String name) {
    return StateResult.unchanged("Job " + name + " not present in schedule");
  }
}

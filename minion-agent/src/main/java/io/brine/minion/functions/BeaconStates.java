package io.brine.minion.functions;

import io.brine.minion.beacons.BeaconSpec;
import io.brine.minion.functions.BeaconFunctions.Options;
import io.brine.modules.api.Exposed;
import io.brine.modules.api.JobContext;
import io.brine.modules.api.Keywords;
import io.brine.modules.api.StateResult;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;
import java.util.Optional;

/** States for beacons. */
final class BeaconStates {
  private final BeaconFunctions beacons;

  BeaconStates(BeaconFunctions beacons) {
    this.beacons = beacons;
  }

  @Exposed(
      name = "beacon.present",
      doc = "Makes a beacon what its arguments say; save=True keeps it through a restart.")
  StateResult present(JobContext job, String name, boolean save, @Keywords Dict kwargs) {
    kwargs.entries().keySet().removeIf(key -> key.toString().startsWith("__"));
    Seq definition = BeaconFunctions.definition(kwargs);
    if (beacons.find(job, name).isEmpty()) {
      Dict reply = beacons.add(job, name, definition, options(job));
      return saved(job, save, changed(job, reply, "Adding " + name + " to beacons", name, "added"));
    }
    Dict reply = beacons.modify(job, name, definition, options(job));
    return saved(
        job,
        save,
        reply.flag("changes")
            ? Reply.asState(reply, job.test(), "Modifying " + name + " in beacons")
            : StateResult.from(reply));
  }

  @Exposed(name = "beacon.absent", doc = "Removes a beacon.")
  StateResult absent(JobContext job, String name, boolean save, @Keywords Dict kwargs) {
    if (beacons.find(job, name).isEmpty()) {
      return StateResult.unchanged(name + " not configured in beacons");
    }
    return saved(
        job,
        save,
        changed(
            job,
            beacons.delete(job, name, options(job)),
            "Removed " + name + " from beacons",
            name,
            "removed"));
  }

  @Exposed(name = "beacon.enabled", doc = "Lets a beacon run.")
  StateResult enabled(JobContext job, String name) {
    return switched(job, name, true, "Enabled " + name + " from beacons");
  }

  @Exposed(name = "beacon.disabled", doc = "Keeps a beacon from running.")
  StateResult disabled(JobContext job, String name) {
    return switched(job, name, false, "Disabled beacon " + name + ".");
  }

  private StateResult switched(JobContext job, String name, boolean on, String comment) {
    Optional<Value> definition = beacons.find(job, name);
    if (definition.isEmpty()) {
      return StateResult.unchanged(name + " not a configured beacon");
    }
    if (BeaconSpec.flatten(definition.get()).get("enabled", Value.of(true)).truthy() == on) {
      return StateResult.unchanged("Job " + name + " in correct state");
    }
    return changed(
        job,
        beacons.switchBeacon(job, name, on, options(job)),
        comment,
        name,
        on ? "enabled" : "disabled");
  }

  private static StateResult changed(
      JobContext job, Dict reply, String comment, String name, String change) {
    StateResult result = Reply.asState(reply, job.test(), comment);
    return result.isFailure() ? result : result.withChanges(new Dict().put(name, change));
  }

  private StateResult saved(JobContext job, boolean save, StateResult result) {
    if (save && !result.isFailure()) {
      beacons.save(options(job));
    }
    return result;
  }

  private static Options options(JobContext job) {
    return new Options(job.test(), 0);
  }
}

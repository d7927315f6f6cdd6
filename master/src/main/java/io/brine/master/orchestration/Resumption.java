package io.brine.master.orchestration;

import io.brine.master.history.JobCache;
import io.brine.master.history.Run;
import io.brine.master.request.Requests;
import io.brine.schemas.Children;
import io.brine.schemas.Orchestration;
import io.brine.schemas.RemoteCall;
import io.brine.schemas.Result;
import io.brine.schemas.RunStatus;
import io.brine.schemas.Settled;
import io.brine.schemas.Step;
import io.brine.schemas.StepState;
import io.brine.schemas.StepStatus;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Takes out of a new plan what an earlier run of the same orchestration has achieved. */
final class Resumption {
  private final Run earlier;
  private final JobCache cache;
  private final Map<String, Integer> places = new HashMap<>();

  Resumption(Run earlier, JobCache cache) {
    this.earlier = earlier;
    this.cache = cache;
    List<Step> plan = earlier.plan();
    for (int index = 0; index < plan.size(); index++) {
      Declaration declaration = Declaration.of(plan.get(index));
      if (declaration.role() != Declaration.Role.DRY_RUN) {
        places.put(declaration.tag(), index);
      }
    }
  }

  /** Steps are recognised by their tags, so the files may have been mended meanwhile. */
  Step apply(Step step) {
    Declaration declaration = Declaration.of(step);
    Integer index = places.get(declaration.tag());
    // A rollback that succeeded is due again if what it guards fails again.
    boolean rollback =
        step.getRequisites().stream()
            .anyMatch(requisite -> requisite.getKind().startsWith("onfail"));
    if (index == null || rollback || declaration.role() == Declaration.Role.DRY_RUN) {
      return step;
    }
    StepState before = earlier.step(index).state();
    if (before.getStatus() == StepStatus.SUCCEEDED && before.getResult() == Result.SUCCEEDED) {
      // It keeps its changes, for the steps behind it that have yet to react to them.
      Settled done =
          new Settled(
              Result.SUCCEEDED,
              before.getChanged(),
              "Skipped: it succeeded in job " + earlier.jid());
      return Step.newBuilder()
          .setId(step.getId())
          .setAction(done)
          .setDeclaration(step.getDeclaration())
          .build();
    }
    Object earlierAction = earlier.plan().get(index).getAction();
    if (step.getAction() instanceof RemoteCall job
        && earlierAction instanceof RemoteCall earlierJob) {
      List<String> done = new ArrayList<>(earlierJob.getExcluded());
      done.addAll(earlier.succeededIn(index));
      step.setAction(Requests.without(job, done));
    } else if (step.getAction() instanceof Children children
        && earlierAction instanceof Children earlierChildren) {
      resumeChildren(step, children, earlierChildren, index);
    }
    return step;
  }

  private void resumeChildren(Step step, Children children, Children earlierChildren, int index) {
    Declaration declaration = Declaration.of(step);
    List<String> earlierIds = Declaration.of(earlier.plan().get(index)).runners();
    List<String> jids = earlier.step(index).state().getJids();
    List<Object> works = new ArrayList<>();
    List<String> ids = new ArrayList<>();
    for (int i = 0; i < children.getWorks().size(); i++) {
      Object work = children.getWorks().get(i);
      int was =
          declaration.runners().isEmpty() ? 0 : earlierIds.indexOf(declaration.runners().get(i));
      Optional<Run> child =
          was >= 0 && was < jids.size() ? cache.find(jids.get(was)) : Optional.empty();
      boolean succeeded = child.filter(run -> run.status() == RunStatus.SUCCEEDED).isPresent();
      if (work instanceof Orchestration nested) {
        nested.setRetryOf(
            child.map(Run::jid).orElseGet(() -> inheritedRetry(earlierChildren, was)));
      } else if (succeeded
          || (was < 0 && declaration.runners().size() > earlierIds.size() && isRetry())) {
        continue;
      }
      works.add(work);
      declaration.runners().stream().skip(i).limit(1).forEach(ids::add);
    }
    step.setAction(new Children(works));
    step.setDeclaration(declaration.withRunners(ids).toJson());
  }

  /** A retry that never reached this child hands on what it was to skip. */
  private static String inheritedRetry(Children earlierChildren, int was) {
    boolean known = was >= 0 && was < earlierChildren.getWorks().size();
    return known && earlierChildren.getWorks().get(was) instanceof Orchestration nested
        ? nested.getRetryOf()
        : "";
  }

  /** A runner that an earlier retry left out had succeeded before it. */
  private boolean isRetry() {
    return cache.request(earlier).getWork() instanceof Orchestration work
        && !work.getRetryOf().isEmpty();
  }
}

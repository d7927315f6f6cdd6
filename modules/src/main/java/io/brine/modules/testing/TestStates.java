package io.brine.modules.testing;

import io.brine.modules.api.Default;
import io.brine.modules.api.Exposed;
import io.brine.modules.api.InvocationException;
import io.brine.modules.api.JobContext;
import io.brine.modules.api.Keywords;
import io.brine.modules.api.Named;
import io.brine.modules.api.StateResult;
import io.brine.sls.value.Bool;
import io.brine.sls.value.Dict;
import io.brine.sls.value.None;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;
import io.brine.sls.yaml.KeyPath;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The states of {@code test}, which change nothing and report what they are told to. */
final class TestStates {
  private TestStates() {}

  private static Dict pretendedChanges() {
    return new Dict()
        .put(
            "testing",
            new Dict().put("old", "Unchanged").put("new", "Something pretended to change"));
  }

  @Exposed(name = "test.nop", doc = "Does nothing; it is a place to hang requisites on.")
  static StateResult nop(Value name, @Keywords Dict kwargs) {
    return StateResult.unchanged("Success!");
  }

  @Exposed(name = "test.succeed_without_changes", doc = "Succeeds, with an optional `comment`.")
  static StateResult succeedWithoutChanges(Value name, @Keywords Dict kwargs) {
    return StateResult.unchanged(commentOf(kwargs, "Success!"));
  }

  @Exposed(name = "test.fail_without_changes", doc = "Fails, with an optional `comment`.")
  static StateResult failWithoutChanges(JobContext job, Value name, @Keywords Dict kwargs) {
    return StateResult.failed(
        commentOf(
            kwargs, job.test() ? "If we weren't testing, this would be a failure!" : "Failure!"));
  }

  @Exposed(name = "test.succeed_with_changes", doc = "Succeeds, and reports a change.")
  static StateResult succeedWithChanges(JobContext job, Value name, @Keywords Dict kwargs) {
    return job.test()
        ? StateResult.wouldChange(
            "If we weren't testing, this would be successful with changes", pretendedChanges())
        : StateResult.changed(commentOf(kwargs, "Success!"), pretendedChanges());
  }

  @Exposed(name = "test.fail_with_changes", doc = "Fails, and reports a change.")
  static StateResult failWithChanges(JobContext job, Value name, @Keywords Dict kwargs) {
    return job.test()
        ? StateResult.wouldChange(
            "If we weren't testing, this would be failed with changes", pretendedChanges())
        : StateResult.failed(commentOf(kwargs, "Failure!"), pretendedChanges());
  }

  private static String commentOf(Dict kwargs, String fallback) {
    return kwargs.get("comment") instanceof Seq lines
        ? String.join("\n", lines.strings())
        : kwargs.text("comment", fallback);
  }

  @Exposed(
      name = "test.configurable_test_state",
      doc = "Reports the given `changes` and `result`: True, False or `Random`.")
  static StateResult configurable(
      JobContext job,
      Value name,
      @Default("true") Value changes,
      @Default("true") Value result,
      @Default("\"\"") Value comment,
      @Nullable Seq warnings) {
    boolean changed = decide("changes", changes);
    StateResult.Status status = StateResult.Status.of(Value.of(decide("result", result)));
    String text = commentOf(new Dict().put("comment", comment), "");
    if (job.test()) {
      status =
          changes == Bool.FALSE ? StateResult.Status.SUCCEEDED : StateResult.Status.WOULD_CHANGE;
      text = text.isEmpty() ? "This is a test" : text;
    }
    StateResult state =
        new StateResult(status, text, changed ? pretendedChanges() : new Dict(), new Dict());
    return warnings == null ? state : state.withExtra("warnings", warnings);
  }

  private static boolean decide(String argument, Value choice) {
    if (choice instanceof Bool) {
      return choice.truthy();
    }
    if (choice.toString().equalsIgnoreCase("random")) {
      return Math.random() < 0.5;
    }
    throw new InvocationException(
        "The argument '" + argument + "' must be either True, False, or 'Random'");
  }

  @Exposed(name = "test.show_notification", doc = "Shows the text as its comment.")
  static StateResult showNotification(Value name, Value text, @Keywords Dict kwargs) {
    return text.truthy()
        ? StateResult.unchanged(commentOf(new Dict().put("comment", text), ""))
        : StateResult.failed("Missing required argument text.");
  }

  @Exposed(name = "test.mod_watch", doc = "Reports that a watched state has changed.")
  static StateResult modWatch(JobContext job, Value name, @Keywords Dict kwargs) {
    Dict changes =
        new Dict().put("Requisites with changes", job.low().get("__changed__", new Seq()));
    StateResult.Status status = StateResult.Status.of(kwargs.get("result", Bool.TRUE));
    return new StateResult(
        status,
        commentOf(kwargs, "Watch statement fired."),
        kwargs.get("changes") instanceof Dict given ? given : changes,
        new Dict());
  }

  /** Pillar keys by the type that they must have. */
  record Expected(
      @Default("[]") List<String> present,
      @Named("boolean") @Default("[]") List<String> bool,
      @Default("[]") List<String> integer,
      @Default("[]") List<String> string,
      @Default("[]") List<String> listing,
      @Default("[]") List<String> dictionary) {
    Map<String, List<String>> byType() {
      return new TreeMap<>(
          Map.of(
              "",
              present,
              "bool",
              bool,
              "int",
              integer,
              "str",
              string,
              "list",
              listing,
              "dict",
              dictionary));
    }
  }

  @Exposed(
      name = "test.check_pillar",
      doc =
          "Fails unless the pillar has the listed keys, with the types that they are listed under.")
  static StateResult checkPillar(JobContext job, Value name, Expected expected, boolean verbose) {
    StringBuilder faults = new StringBuilder();
    StringBuilder passed = new StringBuilder();
    expected
        .byType()
        .forEach(
            (type, keys) -> {
              for (String key : keys) {
                Value value = KeyPath.find(job.pillar(), key).orElse(None.NONE);
                if (value.isNone()) {
                  faults.append("Pillar key \"" + key + "\" is missing.\n");
                } else if (!type.isEmpty() && !value.typeName().equals(type)) {
                  faults.append("Pillar key \"" + key + "\" is not " + type + ".\n");
                } else {
                  passed.append("- " + key + " (" + value.typeName() + ")\n");
                }
              }
            });
    if (faults.isEmpty() && passed.isEmpty()) {
      return StateResult.failed("No pillar key was given to check.");
    }
    String comment =
        faults + (verbose && !passed.isEmpty() ? "Those keys passed the check:\n" + passed : "");
    return faults.isEmpty() ? StateResult.unchanged(comment) : StateResult.failed(comment);
  }
}

package io.brine.modules.grains;

import io.brine.modules.api.Default;
import io.brine.modules.api.Exposed;
import io.brine.modules.api.JobContext;
import io.brine.modules.api.StateResult;
import io.brine.sls.value.Dict;
import io.brine.sls.value.None;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import io.brine.sls.yaml.KeyPath;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The states of {@code grains}. */
final class GrainStates {
  private GrainStates() {}

  @Exposed(name = "grains.exists", doc = "Fails unless the grain exists.")
  static StateResult exists(JobContext job, String name, @Default(":") String delimiter) {
    return KeyPath.find(job.grains(), new Str(name), delimiter).isPresent()
        ? StateResult.unchanged("Grain exists")
        : StateResult.failed("Grain does not exist");
  }

  @Exposed(
      name = "grains.present",
      doc = "Sets a grain. Replacing a list or mapping, or replacing with one, needs `force`.")
  static StateResult present(
      JobContext job, String name, Value value, @Default(":") String delimiter, boolean force)
      throws IOException {
    try (GrainEdit edit = new GrainEdit(job, name, delimiter)) {
      if (edit.current().equals(Optional.of(value))) {
        return StateResult.unchanged("Grain is already set");
      }
      Optional<String> objection = force ? Optional.empty() : edit.objection(value);
      if (objection.isPresent()) {
        return StateResult.failed(objection.get());
      }
      if (!job.test()) {
        return StateResult.changed("Set grain " + name + " to " + value, edit.store(value, false));
      }
      return edit.current().isEmpty()
          ? StateResult.wouldChange(
              "Grain " + name + " is set to be added", new Dict().put("new", name))
          : StateResult.wouldChange(
              "Grain " + name + " is set to be changed",
              new Dict().put("changed", new Dict().put(name, value)));
    }
  }

  @Exposed(
      name = "grains.absent",
      doc =
          "Sets a grain to None, or with `destructive` removes it. A list or mapping needs `force`.")
  static StateResult absent(
      JobContext job,
      String name,
      boolean destructive,
      @Default(":") String delimiter,
      boolean force)
      throws IOException {
    try (GrainEdit edit = new GrainEdit(job, name, delimiter)) {
      if (edit.current().isEmpty()) {
        return StateResult.unchanged("Grain " + name + " does not exist");
      }
      if (!destructive && edit.current().get().isNone()) {
        return StateResult.unchanged("Grain is already set");
      }
      Optional<String> objection = force ? Optional.empty() : edit.objection(None.NONE);
      if (objection.isPresent()) {
        return StateResult.failed(objection.get());
      }
      Dict changes =
          destructive
              ? new Dict().put("deleted", name)
              : new Dict().put("grain", name).put("value", None.NONE);
      if (job.test()) {
        return StateResult.wouldChange(
            destructive
                ? "Grain " + name + " is set to be deleted"
                : "Value for grain " + name + " is set to be deleted (None)",
            changes);
      }
      edit.store(None.NONE, destructive);
      return StateResult.changed(
          destructive
              ? "Grain " + name + " was deleted"
              : "Value for grain " + name + " was set to None",
          changes);
    }
  }

  @Exposed(
      name = "grains.list_present",
      doc = "Makes sure that a list grain has a value, or each of a list.")
  static StateResult listPresent(
      JobContext job, String name, Value value, @Default(":") String delimiter) throws IOException {
    try (GrainEdit edit = new GrainEdit(job, name, delimiter)) {
      List<Value> items = edit.items(false);
      List<Value> missing =
          each(value).stream().filter(item -> !items.contains(item)).distinct().toList();
      if (missing.isEmpty()) {
        return StateResult.unchanged("Value " + value + " is already in grain " + name);
      }
      if (job.test()) {
        String comment =
            items.isEmpty()
                ? "Grain " + name + " is set to be added"
                : "Value " + value + " is set to be appended to grain " + name;
        return StateResult.wouldChange(
            comment, new Dict().put("new", edit.current().orElse(new Str(""))));
      }
      items.addAll(missing);
      return StateResult.changed(
          "Append value " + value + " to grain " + name,
          new Dict().put("new", edit.store(Seq.copyOf(items), false)));
    }
  }

  @Exposed(
      name = "grains.list_absent",
      doc = "Makes sure that a list grain lacks a value, or each of a list.")
  static StateResult listAbsent(
      JobContext job, String name, Value value, @Default(":") String delimiter) throws IOException {
    try (GrainEdit edit = new GrainEdit(job, name, delimiter)) {
      List<Value> items = edit.items(false);
      if (items.isEmpty()) {
        return StateResult.unchanged("Grain " + name + " does not exist");
      }
      String done =
          job.test()
              ? " in grain " + name + " is set to be deleted"
              : " was deleted from grain " + name;
      String comment =
          each(value).stream()
              .map(
                  item ->
                      "Value "
                          + item
                          + (items.contains(item) ? done : " is absent from grain " + name))
              .collect(Collectors.joining("\n"));
      List<Value> found = each(value).stream().filter(items::contains).toList();
      if (found.isEmpty()) {
        return StateResult.unchanged(comment);
      }
      Dict changes = new Dict().put("deleted", Seq.copyOf(found));
      if (job.test()) {
        return StateResult.wouldChange(comment, changes);
      }
      items.removeAll(found);
      edit.store(Seq.copyOf(items), false);
      return StateResult.changed(comment, changes);
    }
  }

  @Exposed(
      name = "grains.append",
      doc = "Adds a value to a list grain that exists. `convert` makes a list of a single value.")
  static StateResult append(
      JobContext job, String name, Value value, boolean convert, @Default(":") String delimiter)
      throws IOException {
    try (GrainEdit edit = new GrainEdit(job, name, delimiter)) {
      if (edit.current().isEmpty()) {
        return StateResult.failed("Grain " + name + " does not exist");
      }
      List<Value> items = edit.items(convert);
      List<Value> missing = each(value).stream().filter(item -> !items.contains(item)).toList();
      if (missing.isEmpty()) {
        return StateResult.unchanged(
            "Value " + value + " is already in the list for grain " + name);
      }
      Dict changes = new Dict().put("added", value);
      if (job.test()) {
        return StateResult.wouldChange(
            "Value " + value + " in grain " + name + " is set to be added", changes);
      }
      items.addAll(missing);
      edit.store(Seq.copyOf(items), false);
      return StateResult.changed("Value " + value + " was added to grain " + name, changes);
    }
  }

  private static List<Value> each(Value value) {
    return value instanceof Seq several ? several.items() : List.of(value);
  }
}

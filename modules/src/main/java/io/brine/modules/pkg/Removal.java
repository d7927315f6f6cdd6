package io.brine.modules.pkg;

import io.brine.modules.api.JobContext;
import io.brine.modules.api.StateResult;
import io.brine.sls.value.Dict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Removes the packages of one or many states in one transaction. */
record Removal(JobContext job, Packages packages, boolean purge, @Nullable Boolean ignoreEpoch) {
  /** A result for each state, in order. */
  List<StateResult> apply(List<List<Wanted>> states) {
    Map<String, String> before = present();
    List<List<Wanted>> found = states.stream().map(state -> matching(state, before)).toList();
    List<String> names = found.stream().flatMap(List::stream).map(Wanted::name).toList();
    if (names.isEmpty() || job.test()) {
      return found.stream().map(state -> predict(state, before)).toList();
    }
    Packages.Transaction done = packages.transact(() -> packages.manager.remove(names, purge));
    Map<String, String> after = present();
    for (String name : names) {
      if (!after.containsKey(name)) {
        done.changes().put(name, Packages.change(before.getOrDefault(name, ""), ""));
      }
    }
    List<Dict> shares = Packages.share(done.changes(), found);
    List<StateResult> results = new ArrayList<>();
    for (int at = 0; at < states.size(); at++) {
      List<Wanted> left = matching(found.get(at), after);
      if (!left.isEmpty()) {
        results.add(
            StateResult.failed(
                ("The following packages failed to "
                        + (purge ? "purge" : "remove")
                        + ": "
                        + list(left)
                        + ".\n"
                        + done.error())
                    .strip(),
                shares.get(at)));
      } else if (found.get(at).isEmpty()) {
        results.add(predict(List.of(), before).withChanges(shares.get(at)));
      } else {
        results.add(
            StateResult.changed("All targeted packages were " + verb() + ".", shares.get(at)));
      }
    }
    return results;
  }

  private Map<String, String> present() {
    Map<String, String> present = new HashMap<>(purge ? packages.manager.residual() : Map.of());
    present.putAll(packages.installed());
    return present;
  }

  private List<Wanted> matching(List<Wanted> state, Map<String, String> present) {
    return state.stream()
        .map(wanted -> new Wanted(packages.listedName(wanted.name()), wanted.version(), ""))
        .filter(
            wanted -> {
              String version = present.get(wanted.name());
              return version != null
                  && wanted.accepts(version, ignoreEpoch, packages.manager.versionOrder());
            })
        .toList();
  }

  private StateResult predict(List<Wanted> found, Map<String, String> present) {
    if (found.isEmpty()) {
      return StateResult.unchanged(
          purge
              ? "None of the targeted packages are installed or partially installed"
              : "All specified packages are already absent");
    }
    Dict changes = new Dict();
    found.forEach(
        wanted ->
            changes.put(
                wanted.name(), Packages.change(present.getOrDefault(wanted.name(), ""), "")));
    return StateResult.wouldChange(
        "The following packages will be " + verb() + ": " + list(found) + ".", changes);
  }

  private String verb() {
    return purge ? "purged" : "removed";
  }

  private static String list(List<Wanted> wanted) {
    return wanted.stream().map(Wanted::name).collect(Collectors.joining(", "));
  }
}

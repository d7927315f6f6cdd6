package io.brine.modules.pkg;

import io.brine.modules.api.JobContext;
import io.brine.modules.api.StateResult;
import io.brine.sls.BrineException;
import io.brine.sls.value.Dict;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Brings the packages of one or many states to their wanted versions in one transaction. */
record Installation(
    JobContext job,
    Packages packages,
    PackageManager.Choices choices,
    @Nullable Boolean refresh,
    @Nullable Boolean ignoreEpoch,
    boolean allowUpdates) {
  /** A result for each state, in order. */
  List<StateResult> apply(List<List<Wanted>> states) {
    boolean latest =
        states.stream()
            .flatMap(List::stream)
            .anyMatch(wanted -> wanted.version().equals(Wanted.LATEST));
    boolean early = latest || Objects.equals(refresh, true);
    if (early && !job.test()) {
      packages.refresh(refresh);
    }
    List<List<Wanted>> missing =
        states.stream()
            .map(this::resolveLatest)
            .map(
                state ->
                    state.stream().filter(wanted -> choices.reinstall() || !isMet(wanted)).toList())
            .toList();
    List<Wanted> all = missing.stream().flatMap(List::stream).toList();
    if (all.isEmpty() || job.test()) {
      return IntStream.range(0, states.size())
          .mapToObj(at -> predict(states.get(at), missing.get(at)))
          .toList();
    }
    if (!early && all.stream().anyMatch(wanted -> wanted.source().isEmpty())) {
      packages.refresh(refresh);
    }
    List<String> words = all.stream().map(this::word).toList();
    Packages.Transaction done = packages.transact(() -> packages.manager.install(words, choices));
    List<Dict> shares = packages.share(done.changes(), missing);
    return IntStream.range(0, states.size())
        .mapToObj(at -> report(states.get(at), missing.get(at), shares.get(at), done.error()))
        .toList();
  }

  /** False if the state is met whatever the repositories offer. */
  boolean mayChange(List<Wanted> state) {
    return choices.reinstall()
        || state.stream()
            .anyMatch(wanted -> wanted.version().equals(Wanted.LATEST) || !isMet(wanted));
  }

  private List<Wanted> resolveLatest(List<Wanted> state) {
    List<String> names =
        state.stream()
            .filter(wanted -> wanted.version().equals(Wanted.LATEST))
            .map(Wanted::name)
            .toList();
    if (names.isEmpty()) {
      return state;
    }
    Map<String, String> candidates = packages.manager.candidates(names, choices.fromrepo());
    return state.stream()
        .map(
            wanted -> names.contains(wanted.name()) ? atLeastCandidate(wanted, candidates) : wanted)
        .toList();
  }

  private Wanted atLeastCandidate(Wanted wanted, Map<String, String> candidates) {
    String candidate = candidates.get(packages.manager.listedName(wanted.name()));
    return wanted.at(candidate == null ? "" : ">=" + candidate);
  }

  private boolean isMet(Wanted wanted) {
    boolean orNewer =
        allowUpdates
            && !wanted.version().isEmpty()
            && Character.isDigit(wanted.version().charAt(0));
    Wanted condition = orNewer ? wanted.at(">=" + wanted.version()) : wanted;
    return packages.versions(wanted.name()).stream()
        .anyMatch(
            actual -> condition.accepts(actual, ignoreEpoch, packages.manager.versionOrder()));
  }

  /** What to ask the package manager for. */
  private String word(Wanted wanted) {
    if (!wanted.source().isEmpty()) {
      return wanted.source();
    }
    if (wanted.version().isEmpty()) {
      return wanted.name();
    }
    Comparator<String> order = packages.manager.versionOrder();
    String candidate =
        packages.manager.candidates(List.of(wanted.name()), choices.fromrepo()).get(wanted.name());
    if (candidate != null && wanted.accepts(candidate, ignoreEpoch, order)) {
      return packages.manager.pinned(wanted.name(), candidate);
    }
    List<String> versions = packages.manager.versions(wanted.name());
    return versions.stream()
        .filter(version -> wanted.accepts(version, ignoreEpoch, order))
        .max(order)
        .map(version -> packages.manager.pinned(wanted.name(), version))
        .orElseThrow(
            () ->
                new BrineException(
                    "No available version matches "
                        + wanted
                        + ". Available: "
                        + (versions.isEmpty() ? "none" : String.join(", ", versions))));
  }

  private StateResult predict(List<Wanted> state, List<Wanted> missing) {
    if (missing.isEmpty()) {
      boolean versioned =
          state.stream()
              .anyMatch(wanted -> !wanted.version().isEmpty() && wanted.source().isEmpty());
      return StateResult.unchanged(
          "All specified packages are already installed"
              + (versioned ? " and are at the desired version" : ""));
    }
    Dict changes = new Dict();
    missing.forEach(
        wanted ->
            changes.put(
                wanted.name(),
                Packages.change(
                    String.join(",", packages.versions(wanted.name())),
                    wanted.version().isEmpty() ? "installed" : wanted.version())));
    return StateResult.wouldChange(
        "The following packages would be installed/updated: " + list(missing), changes);
  }

  private StateResult report(List<Wanted> state, List<Wanted> missing, Dict changes, String error) {
    if (missing.isEmpty()) {
      return predict(state, missing).withChanges(changes);
    }
    List<Wanted> failed = missing.stream().filter(wanted -> !isMet(wanted)).toList();
    if (!failed.isEmpty() || (choices.reinstall() && !error.isEmpty())) {
      return StateResult.failed(
          ("The following packages failed to install/update: "
                  + list(failed.isEmpty() ? missing : failed)
                  + "\n"
                  + error)
              .strip(),
          changes);
    }
    for (Wanted wanted : missing) {
      String name = packages.manager.listedName(wanted.name());
      String version = packages.installed().version(name);
      if (!changes.has(name)) {
        changes.put(name, Packages.change(version, version));
      }
    }
    return StateResult.changed(
        "The following packages were installed/updated: " + list(missing), changes);
  }

  private static String list(List<Wanted> wanted) {
    return wanted.stream().map(Wanted::toString).collect(Collectors.joining(", "));
  }
}

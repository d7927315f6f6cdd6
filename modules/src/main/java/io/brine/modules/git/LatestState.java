package io.brine.modules.git;

import io.brine.modules.api.Default;
import io.brine.modules.api.Exposed;
import io.brine.modules.api.InvocationException;
import io.brine.modules.api.JobContext;
import io.brine.modules.api.StateResult;
import io.brine.modules.api.Tested;
import io.brine.modules.fs.HostPaths;
import io.brine.modules.http.HttpCall;
import io.brine.sls.BrineException;
import io.brine.sls.value.Bool;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code git.latest}. It loses no local commit or edit unless a {@code force_} argument says so.
 */
@Tested(
    "Against the real git, with local repositories. SSH identities and HTTPS logins are not tested.")
final class LatestState {
  /** {@code force_reset} is True, False or {@code remote-changes}. */
  record Options(
      @Default("HEAD") String rev,
      @Nullable String branch,
      @Default("true") boolean updateHead,
      boolean forceCheckout,
      boolean forceClone,
      boolean forceFetch,
      @Default("false") Value forceReset,
      boolean submodules,
      boolean bare,
      boolean mirror,
      @Default("origin") String remote,
      @Default("true") boolean fetchTags,
      @Default("true") boolean syncTags,
      @Nullable Integer depth) {
    Options {
      Stream.of(rev, branch, remote).filter(Objects::nonNull).forEach(Git::operand);
      if (!(forceReset instanceof Bool) && !forceReset.toString().equals("remote-changes")) {
        throw new InvocationException(
            "'force_reset' must be one of True, False, or 'remote-changes'");
      }
      if ((bare || mirror) && !rev.equals("HEAD")) {
        throw new InvocationException(
            "'rev' is not compatible with the 'mirror' and 'bare' arguments");
      }
    }

    boolean isBare() {
      return bare || mirror;
    }
  }

  private final Git git;
  private final String url;
  private final CloneTarget target;
  private final Options options;
  private final Map<String, String> refs;
  private final RemoteRevision wanted;
  private final Dict changes = new Dict();
  private final StringJoiner notes = new StringJoiner(". ");

  private LatestState(Git git, String url, CloneTarget target, Options options) {
    this.git = git.in(target.path());
    this.url = url;
    this.target = target;
    this.options = options;
    this.refs = git.remoteRefs(url);
    this.wanted = RemoteRevision.resolve(refs, options.rev());
    if (options.depth() != null && wanted.kind() == RemoteRevision.Kind.COMMIT) {
      throw new InvocationException(
          "When 'depth' is used, 'rev' must be set to the name of a branch or tag on the remote repository");
    }
  }

  @Exposed(
      name = "git.latest",
      doc =
          """
      Clones the repository at the URL name into target, and keeps it at rev: a branch, tag or commit.
      An update that is no fast-forward, or meets local edits, needs force_reset.""")
  static StateResult latest(
      JobContext job, String name, String target, Git.Access access, Options options)
      throws IOException {
    CloneTarget directory = new CloneTarget(HostPaths.absolute(target));
    Git git = access.to(job, name);
    LatestState state = new LatestState(git, name, directory, options);
    if (!directory.isRepository(options.isBare())) {
      return state.cloneAnew(git);
    }
    state.pointRemote();
    return options.isBare() ? state.updateBare() : state.update();
  }

  private StateResult cloneAnew(Git outside) throws IOException {
    if (target.needsClearing(options.forceClone())) {
      changes.put("forced clone", true);
    }
    changes.put("new", target.label(url));
    if (git.job().test()) {
      return StateResult.wouldChange(
          "Repository " + HttpCall.redact(url) + " would be cloned to " + target.path(), changes);
    }
    List<String> flags =
        new ArrayList<>(
            options.isBare()
                ? List.of(options.mirror() ? "--mirror" : "--bare")
                : List.of("--origin", options.remote()));
    if (options.depth() != null && !wanted.name().isEmpty()) {
      flags.addAll(List.of("--depth", options.depth().toString(), "--branch", wanted.name()));
    }
    target.cloneFrom(outside, url, flags);
    notes.add(HttpCall.redact(url) + " cloned to " + target.path());
    if (!options.isBare() && wanted.kind() != RemoteRevision.Kind.NOTHING) {
      moveTo(fetched(), true);
    }
    git.commit("HEAD").ifPresent(head -> changes.put("revision", change(null, head)));
    return result();
  }

  private void pointRemote() {
    // This also gives git's own words for a repository that it will not open.
    git.run("rev-parse", "--git-dir");
    Optional<String> current = git.ask("config", "--get", "remote." + options.remote() + ".url");
    if (!current.equals(Optional.of(url))) {
      changes.put("new", HttpCall.redact(url) + " => " + options.remote());
      notes.add(
          "Remote '"
              + options.remote()
              + (git.job().test() ? "' would be" : "'")
              + " set to "
              + HttpCall.redact(url));
      if (!git.job().test()) {
        git.run("remote", current.isPresent() ? "set-url" : "add", "--", options.remote(), url);
      }
    }
  }

  private StateResult updateBare() {
    Map<String, String> local = git.remoteRefs(target.path().toString());
    Predicate<String> kept =
        ref ->
            ref.startsWith("refs/heads/")
                || ref.startsWith("refs/tags/")
                || (options.mirror() && ref.startsWith("refs/"));
    List<String> stale =
        refs.keySet().stream()
            .filter(kept)
            .filter(ref -> !Objects.equals(refs.get(ref), local.get(ref)))
            .toList();
    if (!stale.isEmpty()) {
      changes.put("updated refs", Value.ofStrings(stale));
      notes.add(
          "Bare repository at "
              + target.path()
              + (git.job().test() ? " would be" : " was")
              + " fetched");
      if (!git.job().test()) {
        fetch(options.mirror() ? List.of("+refs/*:refs/*") : List.of("refs/heads/*:refs/heads/*"));
      }
    }
    return result();
  }

  private StateResult update() {
    String head = git.commit("HEAD").orElse(null);
    boolean edited =
        !git.run(
                "--no-optional-locks",
                "status",
                "--porcelain",
                "--untracked-files=no",
                "--ignore-submodules=dirty")
            .isEmpty();
    boolean switching = options.branch() != null && !options.branch().equals(git.branch());
    boolean discarding = edited && options.forceReset() == Bool.TRUE;
    if (wanted.isAt(head) && !switching && !discarding) {
      return result();
    }
    if (wanted.kind() == RemoteRevision.Kind.NOTHING) {
      return StateResult.failed(
          "Remote repository is empty, cannot update from a non-empty to an empty repository",
          changes);
    }
    if (!options.updateHead() && !wanted.isAt(head)) {
      return fetchOnly();
    }
    if (edited && !options.forceReset().truthy() && !(switching && options.forceCheckout())) {
      return StateResult.failed(
          "Repository would be updated to "
              + wanted.describe(options.remote())
              + ", but there are uncommitted changes. Set 'force_reset' to True to force this update and discard these changes.",
          changes);
    }
    return advance(head, edited, switching);
  }

  private StateResult fetchOnly() {
    if (git.commit(wanted.commit()).isEmpty()) {
      changes.put("fetched", wanted.commit());
      if (!git.job().test()) {
        fetched();
      }
    }
    notes.add(
        "HEAD is not at "
            + wanted.describe(options.remote())
            + ", and stays where it is since update_head=False");
    return result();
  }

  private StateResult advance(@Nullable String head, boolean edited, boolean switching) {
    // Test mode fetches nothing, so it may not know the commit's ancestry.
    Optional<String> commit =
        git.job().test() ? git.commit(wanted.commit()) : Optional.of(fetched());
    Optional<String> base =
        switching ? git.commit("refs/heads/" + options.branch()) : Optional.ofNullable(head);
    boolean diverged =
        commit.isPresent()
            && base.isPresent()
            && git.ask("merge-base", "--is-ancestor", base.get(), commit.get()).isEmpty();
    if (diverged && !options.forceReset().truthy()) {
      return StateResult.failed(
          "Repository would be updated to "
              + wanted.describe(options.remote())
              + ", but this is not a fast-forward merge. Set 'force_reset' to True to force this update.",
          changes);
    }
    if (diverged || edited) {
      changes.put("forced update", true);
    }
    if (switching) {
      changes.put("local branch", change(git.branch(), String.valueOf(options.branch())));
    }
    if (!wanted.isAt(head)) {
      changes.put("revision", change(head, commit.orElse(wanted.commit())));
    }
    notes.add(
        "Repository "
            + (git.job().test() ? "would be " : "was ")
            + (diverged || edited ? "hard-reset" : "fast-forwarded")
            + " to "
            + wanted.describe(options.remote()));
    if (!git.job().test()) {
      moveTo(commit.orElseThrow(), diverged || edited);
    }
    return result();
  }

  /** The full hash of the wanted commit, after a fetch if that is needed. */
  private String fetched() {
    String tracking = "refs/remotes/" + options.remote() + "/" + wanted.name();
    boolean branch = wanted.kind() == RemoteRevision.Kind.BRANCH;
    if (!wanted.isAt(git.commit(branch ? tracking : wanted.commit()).orElse(null))) {
      if (branch && options.depth() != null) {
        git.run("remote", "set-branches", options.remote(), wanted.name());
      }
      fetch(wanted.kind() == RemoteRevision.Kind.TAG ? List.of("tag", wanted.name()) : List.of());
    }
    return git.commit(wanted.commit())
        .orElseThrow(
            () ->
                new BrineException(
                    "Revision '" + options.rev() + "' does not exist in the remote repository"));
  }

  private void fetch(List<String> refspecs) {
    List<String> words = new ArrayList<>(List.of("fetch", "--quiet"));
    if (options.forceFetch()) {
      words.add("--force");
    }
    if (options.fetchTags() && options.depth() == null) {
      words.addAll(
          options.syncTags() ? List.of("--tags", "--prune", "--prune-tags") : List.of("--tags"));
    }
    words.add(options.remote());
    words.addAll(refspecs);
    git.run(words);
  }

  /** Without {@code branch}, whichever branch is checked out moves, as in Salt. */
  private void moveTo(String commit, boolean force) {
    String branch = options.branch() == null ? git.branch() : options.branch();
    List<String> words =
        new ArrayList<>(List.of("checkout", "--quiet", force ? "--force" : "--no-force"));
    words.addAll(branch.isEmpty() ? List.of("--detach", commit) : List.of("-B", branch, commit));
    git.run(words);
    if (!branch.isEmpty() && wanted.kind() == RemoteRevision.Kind.BRANCH) {
      git.run("branch", "--set-upstream-to", options.remote() + "/" + wanted.name());
    } else if (git.commit("@{upstream}").isPresent()) {
      git.run("branch", "--unset-upstream");
    }
    if (options.submodules()) {
      git.run("submodule", "update", "--init", "--recursive");
    }
  }

  static Dict change(@Nullable String before, String after) {
    return new Dict().put("old", before).put("new", after);
  }

  private StateResult result() {
    if (changes.isEmpty()) {
      return StateResult.unchanged(
          ("Repository " + target.path() + " is up-to-date\n" + notes).strip());
    }
    return git.job().test()
        ? StateResult.wouldChange(notes.toString(), changes)
        : StateResult.changed(notes.toString(), changes);
  }
}

package io.brine.modules.migrate;

import io.brine.modules.api.FunctionSource;
import io.brine.modules.api.FunctionTable;
import io.brine.modules.api.JobContext;
import io.brine.modules.python.ExtensionKind;
import io.brine.modules.python.RunnerScope;
import io.brine.sls.graph.Chunk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The functions and states that a tree may use: Brine's, and its own. */
final class Vocabulary {
  /** The steps of an orchestration, and what only the master's templates can call. */
  private static final Set<String> MASTER_STATES =
      Set.of(
          "salt.state",
          "salt.function",
          "salt.runner",
          "salt.wheel",
          "salt.parallel_runners",
          "salt.wait_for_event",
          "brine.approval");

  private static final Set<String> MASTER_FUNCTIONS = Set.of("saltutil.runner", "saltutil.wheel");

  private final FunctionTable functions;
  private final FunctionTable states;
  private final FunctionTable runners;
  private final ExtensionCheck extensions;

  /**
   * Runners are known only to a master; elsewhere their table is empty, and they pass unchecked.
   */
  Vocabulary(JobContext job, Daemons daemons, ExtensionCheck extensions) {
    List<Path> jars = ExtensionKind.MODULES.configured(job.opts());
    List<FunctionSource> sources =
        List.of(
            daemons.agentFunctions(), FunctionSource.builtIn(), FunctionSource.extensions(jars));
    this.functions = new FunctionTable(FunctionSource.Kind.EXECUTION, sources, Set.of());
    this.states = new FunctionTable(FunctionSource.Kind.STATE, sources, Set.of());
    this.runners = RunnerScope.of(job).runners();
    this.extensions = extensions;
  }

  /** Why this execution function cannot be called with these keywords. */
  List<String> functionFaults(String name, List<String> keywords) {
    List<String> faults = new ArrayList<>();
    if (!MASTER_FUNCTIONS.contains(name)) {
      missing(ExtensionKind.MODULES, functions, "function", name).ifPresent(faults::add);
      keywords.forEach(
          keyword ->
              refused(ExtensionKind.MODULES, functions, name, keyword).ifPresent(faults::add));
    }
    return faults;
  }

  Optional<String> stateFault(String name) {
    return MASTER_STATES.contains(name)
        ? Optional.empty()
        : missing(ExtensionKind.STATES, states, "state", name);
  }

  Optional<String> stateArgumentFault(String name, String argument) {
    return Chunk.GLOBAL_ARGUMENTS.contains(argument) || argument.equals("names")
        ? Optional.empty()
        : refused(ExtensionKind.STATES, states, name, argument);
  }

  Optional<String> runnerFault(String name) {
    boolean onMaster = runners.find("migrate.check").isPresent();
    return onMaster || extensions.offers(ExtensionKind.RUNNERS, name)
        ? missing(ExtensionKind.RUNNERS, runners, "runner", name)
        : Optional.empty();
  }

  private Optional<String> missing(
      ExtensionKind kind, FunctionTable table, String noun, String name) {
    String subject = "The " + noun + " '" + name + "'";
    if (extensions.offers(kind, name)) {
      return extensions
          .blockedFile(kind, name)
          .map(file -> subject + " needs " + file + ", which is not ready");
    }
    return table.find(name).isPresent()
        ? Optional.empty()
        : Optional.of(subject + " is not available");
  }

  private Optional<String> refused(
      ExtensionKind kind, FunctionTable table, String name, String argument) {
    return table
        .find(name)
        .filter(function -> !extensions.offers(kind, name) && !function.accepts(argument))
        .map(function -> "The argument '" + argument + "' of " + name + " is not supported");
  }
}

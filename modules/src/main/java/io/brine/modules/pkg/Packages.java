package io.brine.modules.pkg;

import io.brine.modules.admin.Tools;
import io.brine.modules.api.JobContext;
import io.brine.sls.BrineException;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One job's view of the host's packages: it lists them once per change, and refreshes the index
 * once.
 */
final class Packages {
  private static final class Memory {
    @Nullable Inventory installed;
    List<Long> stamp = List.of();
    boolean refreshed;
  }

  /**
   * What a transaction changed, as Salt's {@code {name: {old, new}}}, and why it failed if it did.
   */
  record Transaction(Dict changes, String error) {
    Dict orThrow() {
      if (!error.isEmpty()) {
        throw new BrineException(error);
      }
      return changes;
    }
  }

  final PackageManager manager;
  private final Memory memory;

  Packages(JobContext job) {
    String architecture = job.grains().text("osarch", "");
    Tools tools = new Tools(job);
    manager = isApt(job) ? new Apt(tools, architecture) : new Dnf(tools, architecture);
    memory = job.cached(Memory.class, Memory::new);
  }

  /** The installed versions of a package, as a state may name it. */
  List<String> versions(String name) {
    return installed().versions(manager.listedName(name));
  }

  /** False means dnf. */
  static boolean isApt(JobContext job) {
    String family = job.grains().text("os_family", "");
    if (!family.equals("Debian") && !family.equals("RedHat")) {
      throw new BrineException(
          "Packages are supported with apt and dnf, but not on the OS family '" + family + "'");
    }
    return family.equals("Debian");
  }

  Inventory installed() {
    synchronized (memory) {
      // Another state may have run the package manager itself.
      List<Long> stamp =
          manager.database().stream().map(file -> file.toFile().lastModified()).toList();
      if (memory.installed == null || !stamp.equals(memory.stamp)) {
        memory.installed = manager.installed();
        memory.stamp = stamp;
      }
      return memory.installed;
    }
  }

  /**
   * True always refreshes, false never, and null once for the job and after each change of a
   * repository.
   */
  void refresh(@Nullable Boolean wish) {
    synchronized (memory) {
      if (wish != null ? wish : !memory.refreshed) {
        manager.refresh();
        memory.refreshed = true;
      }
    }
  }

  void repositoriesChanged() {
    synchronized (memory) {
      memory.refreshed = false;
    }
  }

  Transaction transact(Runnable work) {
    synchronized (memory) {
      Inventory before = installed();
      String error = "";
      try {
        work.run();
      } catch (BrineException failure) {
        error = String.valueOf(failure.getMessage());
      }
      memory.installed = null;
      return new Transaction(difference(before, installed()), error);
    }
  }

  static Dict change(String before, String after) {
    return new Dict().put("old", before).put("new", after);
  }

  private static Dict difference(Inventory before, Inventory after) {
    Set<String> names = new TreeSet<>(before.names());
    names.addAll(after.names());
    Dict changes = new Dict();
    for (String name : names) {
      if (!before.versions(name).equals(after.versions(name))) {
        changes.put(name, change(before.version(name), after.version(name)));
      }
    }
    return changes;
  }

  /**
   * Gives each state the changes of its own packages, and the first one that has any those of
   * dependencies.
   */
  List<Dict> share(Dict changes, List<List<Wanted>> states) {
    Dict rest = changes.copy();
    List<Dict> shares = new ArrayList<>();
    for (List<Wanted> state : states) {
      Dict own = new Dict();
      for (Wanted wanted : state) {
        String name = manager.listedName(wanted.name());
        Value change = rest.remove(name);
        if (change != null) {
          own.put(name, change);
        }
      }
      shares.add(own);
    }
    shares.stream().filter(own -> !own.isEmpty()).findFirst().orElse(shares.get(0)).putAll(rest);
    return shares;
  }
}

package io.brine.modules.pkg;

import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the {@code pkg} functions need from a distribution's tools. */
interface PackageManager {
  /** How to install. */
  record Choices(
      @Nullable String fromrepo, boolean skipVerify, boolean recommends, boolean reinstall) {
    static final Choices DEFAULT = new Choices(null, false, true, false);
  }

  Inventory installed();

  /** A package of the host's own architecture is listed without it, though a state may name it. */
  String listedName(String name);

  /** The version that a package file holds. */
  String versionIn(Path file);

  /** Removed packages whose configuration is still there. */
  Inventory residual();

  /** The files that change when a package does. */
  List<Path> database();

  /** The versions that an install would choose; unknown names are left out. */
  Map<String, String> candidates(Collection<String> names, @Nullable String fromrepo);

  List<String> versions(String name);

  Map<String, String> upgrades(boolean distribution);

  Comparator<String> versionOrder();

  /** The word that asks for one version of a package. */
  String pinned(String name, String version);

  void refresh();

  /** Installs names, pinned versions and package files in one transaction. */
  void install(List<String> wanted, Choices choices);

  /** Each has one of its installed versions, or none for all of them. */
  void remove(List<Wanted> targets, boolean purge);

  void upgrade(boolean distribution);

  Set<String> held();

  void hold(Collection<String> names, boolean held);
}

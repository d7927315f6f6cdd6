package io.brine.minion.functions;

import io.brine.sls.value.Dict;

/** The minion's daemon, which may be this process, another, or not running. */
public interface Daemon {
  /** The schedule or the beacons were edited. */
  void definitionsChanged();

  /** This process has refreshed its own pillar. */
  void pillarRefreshed();

  /** This process has refreshed its own grains. */
  void grainsRefreshed();

  /** Starts a schedule entry now; false if that cannot be done. */
  boolean runEntry(String name);

  /** The spool's size, if it is this process's. */
  Dict spool();
}

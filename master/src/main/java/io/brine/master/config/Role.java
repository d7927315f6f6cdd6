package io.brine.master.config;

/** What a master process does. */
public enum Role {
  /** Serves minions and operators. */
  API,
  REACTOR,
  WORKER
}

package io.brine.sls.target;

/** Whether a target matches a minion. */
public enum Verdict {
  YES,
  NO,
  /** It depends on grains or a pillar that are not to be had. */
  UNKNOWN;

  static Verdict of(boolean holds) {
    return holds ? YES : NO;
  }

  Verdict negated() {
    return this == UNKNOWN ? UNKNOWN : of(this == NO);
  }
}

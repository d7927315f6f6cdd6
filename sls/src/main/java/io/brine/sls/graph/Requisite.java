package io.brine.sls.graph;

import java.util.Locale;

/**
 * The ways in which one state depends on others. The {@code _in} forms are these seen from the
 * other end, {@code use} only copies arguments, and {@code listen} acts after the run, so none of
 * them is here.
 */
public enum Requisite {
  REQUIRE,
  REQUIRE_ANY,
  WATCH,
  WATCH_ANY,
  /** Judged on the outcomes of dry runs of its targets, which then run after this state. */
  PREREQ,
  ONFAIL,
  ONFAIL_ANY,
  ONFAIL_ALL,
  ONCHANGES,
  ONCHANGES_ANY,
  /** The other end of a {@link #PREREQ}; it acts as a {@link #REQUIRE}. */
  PREREQUIRED;

  private final String keyword = name().toLowerCase(Locale.ROOT);

  /** The word in an SLS file. */
  public String keyword() {
    return keyword;
  }
}

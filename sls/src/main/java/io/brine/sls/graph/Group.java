package io.brine.sls.graph;

import java.util.Collections;
import java.util.List;

/**
 * The states that one reference matches. All who use that reference share the group, so requiring a
 * whole SLS costs one edge.
 */
public final class Group {
  private final int index;
  private final String label;
  private final List<Node> members;

  Group(int index, String label, List<Node> members) {
    this.index = index;
    this.label = label;
    this.members = Collections.unmodifiableList(members);
  }

  /** A number below {@link StateGraph#groupCount()} that no other group has. */
  public int index() {
    return index;
  }

  /**
   * The reference as it was written; empty for the states that named one target with {@code _in}.
   */
  public String label() {
    return label;
  }

  public List<Node> members() {
    return members;
  }
}

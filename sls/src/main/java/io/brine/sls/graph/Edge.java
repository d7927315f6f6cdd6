package io.brine.sls.graph;

/**
 * A requisite on a group of states.
 *
 * @param inverted whether the group's states declared it, as with {@code require_in}
 */
public record Edge(Requisite kind, Group group, boolean inverted) {}

package io.brine.sls.graph;

/**
 * A {@code listen} or {@code listen_in}: after the run, a change in any of the triggers calls
 * {@code mod_watch} of the listeners. The side that the reference names is empty if it matches
 * nothing.
 */
public record Listener(Group listeners, Group triggers, Reference reference) {}

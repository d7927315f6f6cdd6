package io.brine.sls.graph;

/**
 * One thing that a run does.
 *
 * @param dryRun whether this is the trial that tells a {@code prereq} if the state is about to
 *     change
 * @param root the state whose turn it was; the node itself unless requisites pulled it forward
 */
public record Step(Node node, boolean dryRun, Node root) {}

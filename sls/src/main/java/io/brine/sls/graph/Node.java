package io.brine.sls.graph;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A state in the graph, with what it depends on. */
public final class Node {
  private static final Comparator<Edge> BY_KIND = Comparator.comparing(Edge::kind);

  private final int index;
  private final Chunk chunk;
  private final List<Edge> edges = new ArrayList<>();
  private @Nullable String unresolved;

  Node(int index, Chunk chunk) {
    this.index = index;
    this.chunk = chunk;
  }

  /**
   * A number below {@link StateGraph#nodeCount()} that no other node has. It is not the position in
   * the run.
   */
  public int index() {
    return index;
  }

  public Chunk chunk() {
    return chunk;
  }

  /**
   * Its requisites in the order in which they run, those that others declared with {@code _in}
   * included.
   */
  public List<Edge> edges() {
    return unresolved == null ? Collections.unmodifiableList(edges) : List.of();
  }

  /** If a requisite matches nothing, the comment with which this state fails instead of running. */
  public Optional<String> unresolved() {
    return Optional.ofNullable(unresolved);
  }

  List<Edge> resolvedEdges() {
    return edges;
  }

  void add(Edge edge) {
    edges.add(edge);
  }

  void sortEdges() {
    edges.sort(BY_KIND);
  }

  void failWith(String comment) {
    unresolved = comment;
  }

  @Override
  public String toString() {
    return chunk.toString();
  }
}

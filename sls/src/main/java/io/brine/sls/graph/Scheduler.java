package io.brine.sls.graph;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Puts states in Salt's order: each in its turn, after a depth-first walk of its requisites. The
 * walk keeps its own stack and visits every state and group once.
 *
 * <p>A {@code prereq} waits for a dry run of its target, and that dry run would like the target's
 * own requisites to be done. Where one of them in turn waits for the state with the {@code prereq},
 * the dry run goes ahead without it. Every other cycle is an error. As in Salt, a dry run starts no
 * further dry run for a {@code prereq} of its own.
 */
final class Scheduler {
  /** States shown at each end of a long cycle. */
  private static final int SHOWN = 25;

  private enum Mark {
    NEW,
    OPEN,
    DONE
  }

  /** A state or a group, either run or dry-run. */
  private static final class Vertex {
    final @Nullable Node node;
    final List<Node> members;
    final boolean dryRun;
    Mark mark = Mark.NEW;

    Vertex(@Nullable Node node, List<Node> members, boolean dryRun) {
      this.node = node;
      this.members = members;
      this.dryRun = dryRun;
    }
  }

  private record Frame(Vertex vertex, Iterator<Vertex> needs) {}

  private final Vertex[] nodeVertices;
  private final Vertex[] groupVertices;
  private final List<Frame> stack = new ArrayList<>();
  private final List<Step> steps = new ArrayList<>();

  Scheduler(List<Node> nodes, int groupCount) {
    nodeVertices = new Vertex[2 * nodes.size()];
    groupVertices = new Vertex[2 * groupCount];
  }

  List<Step> steps() {
    return steps;
  }

  void schedule(Node root) {
    visit(vertex(root, false));
    while (!stack.isEmpty()) {
      Frame top = stack.get(stack.size() - 1);
      if (top.needs().hasNext()) {
        visit(top.needs().next());
        continue;
      }
      stack.remove(stack.size() - 1);
      Vertex finished = top.vertex();
      finished.mark = Mark.DONE;
      if (finished.node != null) {
        steps.add(new Step(finished.node, finished.dryRun, root));
      }
    }
  }

  private void visit(Vertex vertex) {
    if (vertex.mark == Mark.NEW) {
      vertex.mark = Mark.OPEN;
      stack.add(new Frame(vertex, needs(vertex).iterator()));
    } else if (vertex.mark == Mark.OPEN) {
      breakCycle(vertex);
    }
  }

  private List<Vertex> needs(Vertex vertex) {
    List<Vertex> needs = new ArrayList<>();
    if (vertex.node == null) {
      vertex.members.forEach(member -> needs.add(vertex(member, vertex.dryRun)));
      return needs;
    }
    for (Edge edge : vertex.node.edges()) {
      boolean prereq = edge.kind() == Requisite.PREREQ;
      if (!vertex.dryRun) {
        needs.add(vertex(edge.group(), prereq));
      } else if (!prereq && edge.kind() != Requisite.PREREQUIRED) {
        // Member by member, so that giving up one of them keeps the rest.
        edge.group().members().forEach(member -> needs.add(vertex(member, false)));
      }
    }
    return needs;
  }

  /**
   * Gives up the need of the innermost dry run on the cycle, or reports the cycle if it has none.
   */
  private void breakCycle(Vertex start) {
    int at = stack.size();
    Vertex vertex;
    do {
      vertex = stack.get(--at).vertex();
      if (vertex.dryRun && vertex.node != null) {
        List<Frame> abandoned = stack.subList(at + 1, stack.size());
        abandoned.forEach(frame -> frame.vertex().mark = Mark.NEW);
        abandoned.clear();
        return;
      }
    } while (vertex != start);
    throw new CompileException(describe(stack.subList(at, stack.size())));
  }

  private static String describe(List<Frame> cycle) {
    List<Node> path = new ArrayList<>();
    for (Frame frame : cycle) {
      if (frame.vertex().node != null) {
        path.add(frame.vertex().node);
      }
    }
    StringBuilder text = new StringBuilder("Recursive requisite found:");
    for (int at = 0; at < path.size(); at++) {
      Node node = path.get(at);
      Node next = path.get((at + 1) % path.size());
      if (at < SHOWN || at >= path.size() - SHOWN) {
        text.append(
            "\n    %s waits for %s through %s"
                .formatted(node.chunk().origin().locate(node.toString()), next, link(node, next)));
      } else if (at == SHOWN) {
        text.append("\n    ... %d more states ...".formatted(path.size() - 2 * SHOWN));
      }
    }
    return text.toString();
  }

  private static String link(Node from, Node to) {
    Edge edge =
        from.edges().stream()
            .filter(
                candidate ->
                    candidate.kind() != Requisite.PREREQ
                        && candidate.group().members().contains(to))
            .findFirst()
            .orElseThrow();
    if (edge.kind() == Requisite.PREREQUIRED) {
      return "a prereq";
    }
    return edge.inverted()
        ? "the latter's " + edge.kind().keyword() + "_in"
        : edge.kind().keyword() + " '" + edge.group().label() + "'";
  }

  private Vertex vertex(Node node, boolean dryRun) {
    int slot = 2 * node.index() + (dryRun ? 1 : 0);
    if (nodeVertices[slot] == null) {
      nodeVertices[slot] = new Vertex(node, List.of(), dryRun);
    }
    return nodeVertices[slot];
  }

  private Vertex vertex(Group group, boolean dryRun) {
    if (group.members().size() == 1) {
      return vertex(group.members().get(0), dryRun);
    }
    int slot = 2 * group.index() + (dryRun ? 1 : 0);
    if (groupVertices[slot] == null) {
      groupVertices[slot] = new Vertex(null, group.members(), dryRun);
    }
    return groupVertices[slot];
  }
}

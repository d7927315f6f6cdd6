package io.brine.sls.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Plans aggregation. A state moves forward to join the earliest batch of its kind that runs after
 * everything that it depends on; nothing ever moves back. Every edge therefore still points the
 * same way, and none lies within a batch.
 *
 * <p>Nor does a state pass one with {@code failhard}, one of another explicit {@code order}, or one
 * of its module with the same subject.
 */
public final class Batches {
  /** Orders in this range are taken to be those that the compiler gave out. */
  private static final double AUTOMATIC_FROM = 10_000;

  private static final double AUTOMATIC_UNTIL = 1_000_000;
  private static final int UNKNOWN = -1;

  /** What the state modules allow. */
  public interface Rules {
    /** States with equal keys may share a batch; a state with none runs alone. */
    Optional<String> key(Chunk chunk);

    /** What the state acts on, such as the names of packages. */
    Collection<String> subjects(Chunk chunk);

    /** Whether the run ends if the state fails. */
    boolean failsHard(Chunk chunk);
  }

  private final Rules rules;
  private final List<List<Step>> batches = new ArrayList<>();
  private final Map<String, List<Integer>> positionsByKey = new HashMap<>();
  private final Map<String, Integer> positionOfSubject = new HashMap<>();
  private final int[] positionOfNode;
  private final int[] positionOfGroup;

  /** No state joins a batch before this position. */
  private int floor;

  private double phase = Double.NaN;

  private Batches(StateGraph graph, Rules rules) {
    this.rules = rules;
    positionOfNode = new int[graph.nodeCount()];
    positionOfGroup = new int[graph.groupCount()];
    Arrays.fill(positionOfGroup, UNKNOWN);
  }

  /** The graph's steps in the order in which they run; those of one inner list run together. */
  public static List<List<Step>> plan(StateGraph graph, Rules rules) {
    Batches planner = new Batches(graph, rules);
    graph.steps().forEach(planner::place);
    return planner.batches;
  }

  private void place(Step step) {
    enterPhaseOf(step.root().chunk());
    Chunk chunk = step.node().chunk();
    List<String> subjects =
        rules.subjects(chunk).stream().map(subject -> chunk.module() + ":" + subject).toList();
    Optional<String> key = involvesPrereq(step) ? Optional.empty() : rules.key(chunk);
    int position =
        key.isEmpty() ? batches.size() : join(key.get(), earliest(step.node(), subjects));
    if (position == batches.size()) {
      batches.add(new ArrayList<>(1));
    }
    batches.get(position).add(step);
    positionOfNode[step.node().index()] = position;
    subjects.forEach(subject -> positionOfSubject.put(subject, position));
    if (rules.failsHard(chunk)) {
      floor = Math.max(floor, position + 1);
    }
  }

  private void enterPhaseOf(Chunk root) {
    double order = Math.floor(Double.parseDouble(root.low().text("order", "0")));
    double next = order >= AUTOMATIC_FROM && order < AUTOMATIC_UNTIL ? AUTOMATIC_FROM : order;
    if (Double.compare(next, phase) != 0) {
      phase = next;
      floor = batches.size();
    }
  }

  private static boolean involvesPrereq(Step step) {
    return step.dryRun()
        || step.node().edges().stream()
            .anyMatch(
                edge -> edge.kind() == Requisite.PREREQ || edge.kind() == Requisite.PREREQUIRED);
  }

  private int earliest(Node node, List<String> subjects) {
    // A state that can end the run must not end it before the states that stood in front of it.
    int earliest = rules.failsHard(node.chunk()) ? batches.size() : floor;
    for (Edge edge : node.edges()) {
      earliest = Math.max(earliest, positionOf(edge.group()) + 1);
    }
    for (String subject : subjects) {
      earliest = Math.max(earliest, positionOfSubject.getOrDefault(subject, UNKNOWN) + 1);
    }
    return earliest;
  }

  private int positionOf(Group group) {
    if (positionOfGroup[group.index()] == UNKNOWN) {
      positionOfGroup[group.index()] =
          group.members().stream()
              .mapToInt(member -> positionOfNode[member.index()])
              .max()
              .orElse(0);
    }
    return positionOfGroup[group.index()];
  }

  /** The position of the first batch with this key from the earliest on, which may be a new one. */
  private int join(String key, int earliest) {
    List<Integer> positions = positionsByKey.computeIfAbsent(key, absent -> new ArrayList<>());
    int found = Collections.binarySearch(positions, earliest);
    int at = found >= 0 ? found : -found - 1;
    if (at == positions.size()) {
      positions.add(batches.size());
    }
    return positions.get(at);
  }
}

package io.brine.reactor;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds which of many globs may match a text, in a time that does not grow with their number.
 *
 * <p>The globs share a trie, in which {@code *} is a node that loops on itself; a look-up follows
 * all live branches at once. A set such as {@code [a-z]} counts as any character, so a glob that
 * has one must be checked afterwards.
 */
final class GlobIndex {
  private final Node root = new Node();

  GlobIndex(List<String> globs) {
    for (int position = 0; position < globs.size(); position++) {
      Node node = nodeFor(globs.get(position));
      if (node.ends.isEmpty()) {
        node.ends = new ArrayList<>(1);
      }
      node.ends.add(position);
    }
  }

  /** The positions of the globs, in ascending order. */
  List<Integer> candidates(String text) {
    // A star stays live to the end of the text, so stars are kept apart and entered once.
    Set<Node> stars = Collections.newSetFromMap(new IdentityHashMap<>(4));
    List<Node> live = new ArrayList<>(List.of(root));
    enterStars(live, stars);
    for (int at = 0; at < text.length() && !(live.isEmpty() && stars.isEmpty()); ) {
      int point = text.codePointAt(at);
      at += Character.charCount(point);
      List<Node> next = new ArrayList<>();
      live.forEach(node -> node.follow(point, next));
      stars.forEach(node -> node.follow(point, next));
      enterStars(next, stars);
      live = next;
    }
    List<Integer> found = new ArrayList<>();
    live.forEach(node -> found.addAll(node.ends));
    stars.forEach(node -> found.addAll(node.ends));
    Collections.sort(found);
    return found;
  }

  private static void enterStars(List<Node> nodes, Set<Node> stars) {
    for (Node node : nodes) {
      if (node.star != null) {
        stars.add(node.star);
      }
    }
  }

  private Node nodeFor(String glob) {
    Node node = root;
    int[] points = glob.codePoints().toArray();
    for (int at = 0; at < points.length; at++) {
      int setEnd = points[at] == '[' ? endOfSet(points, at) : -1;
      if (points[at] == '*') {
        node = at > 0 && points[at - 1] == '*' ? node : node.star();
      } else if (points[at] == '?' || setEnd >= 0) {
        node = node.any();
        at = Math.max(at, setEnd);
      } else {
        node = node.child(points[at]);
      }
    }
    return node;
  }

  /** A bracket that comes first in a set is a member; a set that never closes is plain text. */
  private static int endOfSet(int[] points, int start) {
    int first = start + 1 < points.length && points[start + 1] == '!' ? start + 2 : start + 1;
    for (int at = first + 1; at < points.length; at++) {
      if (points[at] == ']') {
        return at;
      }
    }
    return -1;
  }

  private static final class Node {
    private int[] points = {};
    private Node[] children = {};
    private @Nullable Node any;
    private @Nullable Node star;
    private List<Integer> ends = List.of();

    void follow(int point, List<Node> reached) {
      int slot = slotOf(point);
      if (slot >= 0) {
        reached.add(children[slot]);
      }
      if (any != null) {
        reached.add(any);
      }
    }

    Node child(int point) {
      int slot = slotOf(point);
      if (slot < 0) {
        slot = points.length;
        points = Arrays.copyOf(points, slot + 1);
        children = Arrays.copyOf(children, slot + 1);
        points[slot] = point;
        children[slot] = new Node();
      }
      return children[slot];
    }

    Node any() {
      if (any == null) {
        any = new Node();
      }
      return any;
    }

    Node star() {
      if (star == null) {
        star = new Node();
      }
      return star;
    }

    private int slotOf(int point) {
      for (int slot = 0; slot < points.length; slot++) {
        if (points[slot] == point) {
          return slot;
        }
      }
      return -1;
    }
  }
}

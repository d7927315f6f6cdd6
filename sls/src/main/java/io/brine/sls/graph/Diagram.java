package io.brine.sls.graph;

import java.util.HashSet;
import java.util.Set;

/**
 * Draws a graph as text. An arrow leads from the state that runs first, and a group that has a name
 * of its own is one box.
 */
public enum Diagram {
  DOT("digraph states {\n  rankdir=LR;\n  node [shape=box];\n", "}\n") {
    @Override
    String box(String key, String label, boolean group) {
      String quoted =
          label.replace("\\", "\\\\").replace("\"", "\\\"").replace("\r", "").replace("\n", "\\n");
      return "  " + key + " [label=\"" + quoted + "\"" + (group ? ", shape=folder" : "") + "];\n";
    }

    @Override
    String arrow(String from, String to, String label) {
      return "  "
          + from
          + " -> "
          + to
          + (label.isEmpty() ? " [style=dotted];\n" : " [label=\"" + label + "\"];\n");
    }
  },
  MERMAID("flowchart LR\n", "") {
    @Override
    String box(String key, String label, boolean group) {
      String quoted =
          label
              .replace("#", "#35;")
              .replace("\"", "#quot;")
              .replace("&", "#amp;")
              .replace("<", "#lt;")
              .replace(">", "#gt;")
              .replace("`", "#96;")
              .replace("\r", "")
              .replace("\n", "<br>");
      return "  " + key + (group ? "[[\"" + quoted + "\"]]\n" : "[\"" + quoted + "\"]\n");
    }

    @Override
    String arrow(String from, String to, String label) {
      return "  " + from + (label.isEmpty() ? " -.-> " : " -->|" + label + "| ") + to + "\n";
    }
  };

  private final String header;
  private final String footer;

  Diagram(String header, String footer) {
    this.header = header;
    this.footer = footer;
  }

  abstract String box(String key, String label, boolean group);

  abstract String arrow(String from, String to, String label);

  public String draw(StateGraph graph) {
    StringBuilder text = new StringBuilder(header);
    for (Node node : graph.nodes()) {
      Chunk chunk = node.chunk();
      String name = chunk.name().equals(chunk.id()) ? "" : "\n" + chunk.name();
      text.append(box(key(node), chunk.id() + "\n" + chunk.qualifiedFunction() + name, false));
    }
    Set<Group> drawn = new HashSet<>();
    for (Node node : graph.nodes()) {
      for (Edge edge : node.edges()) {
        if (edge.kind() != Requisite.PREREQ) {
          String label = edge.kind() == Requisite.PREREQUIRED ? "prereq" : edge.kind().keyword();
          connect(edge.group(), node, label, drawn, text);
        }
      }
    }
    for (Listener listener : graph.listeners()) {
      listener
          .listeners()
          .members()
          .forEach(node -> connect(listener.triggers(), node, "listen", drawn, text));
    }
    return text.append(footer).toString();
  }

  private void connect(Group group, Node to, String label, Set<Group> drawn, StringBuilder text) {
    if (group.members().size() < 2 || group.label().isEmpty()) {
      group.members().forEach(member -> text.append(arrow(key(member), key(to), label)));
      return;
    }
    String key = "g" + group.index();
    if (drawn.add(group)) {
      text.append(box(key, group.label(), true));
      group.members().forEach(member -> text.append(arrow(key(member), key, "")));
    }
    text.append(arrow(key, key(to), label));
  }

  private static String key(Node node) {
    return "s" + node.index();
  }
}

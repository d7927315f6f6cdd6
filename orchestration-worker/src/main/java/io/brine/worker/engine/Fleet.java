package io.brine.worker.engine;

import java.util.List;

/** The accepted minions, as this process knows them. Answers come from memory and never block. */
public interface Fleet {
  /** The IDs that a target matches; a malformed one is a {@code BrineException}. */
  List<String> resolve(String target, String targetType);

  /** The sorted IDs that a target leaves out only because their grains or pillar are unknown. */
  default List<String> undecided(String target, String targetType) {
    return List.of();
  }

  /** A minion's value of a grain, such as {@code rack:row}, as text; empty if it has none. */
  String grain(String minion, String path);
}

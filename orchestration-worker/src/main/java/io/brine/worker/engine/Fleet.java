package io.brine.worker.engine;

import io.brine.sls.target.Target;
import io.brine.sls.value.Dict;
import java.util.List;
import java.util.Set;

/** The accepted minions, as this process knows them. Answers come from memory and never block. */
public interface Fleet {
  /** The IDs that a target matches; a malformed one is a {@code BrineException}. */
  List<String> resolve(String target, String targetType);

  /** The sorted IDs that a target leaves out only because their grains or pillar are unknown. */
  default List<String> undecided(String target, String targetType) {
    return List.of();
  }

  /** The IDs of a list target that are no accepted minion. */
  default List<String> unknownIds(String target, String targetType) {
    if (!targetType.equals("list")) {
      return List.of();
    }
    Set<String> known = Set.copyOf(resolve(target, targetType));
    return Target.parse(target, targetType, new Dict()).listedIds().orElseThrow().stream()
        .filter(id -> !known.contains(id))
        .toList();
  }

  /** A minion's value of a grain, such as {@code rack:row}, as text; empty if it has none. */
  String grain(String minion, String path);
}

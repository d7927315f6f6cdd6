package io.brine.sls.target;

import io.brine.sls.value.Dict;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A part of a target, which holds for a minion or does not. */
sealed interface Condition {
  boolean holds(Minion minion);

  default boolean usesPillar() {
    return false;
  }

  record Minion(String id, Supplier<Dict> grains, Supplier<Dict> pillar) {}

  record Listed(Set<String> ids) implements Condition {
    @Override
    public boolean holds(Minion minion) {
      return ids.contains(minion.id());
    }
  }

  record OnId(Predicate<String> test) implements Condition {
    @Override
    public boolean holds(Minion minion) {
      return test.test(minion.id());
    }
  }

  record OnGrains(Predicate<Dict> test) implements Condition {
    @Override
    public boolean holds(Minion minion) {
      return test.test(minion.grains().get());
    }
  }

  record OnPillar(Predicate<Dict> test) implements Condition {
    @Override
    public boolean holds(Minion minion) {
      return test.test(minion.pillar().get());
    }

    @Override
    public boolean usesPillar() {
      return true;
    }
  }

  record Not(Condition inner) implements Condition {
    @Override
    public boolean holds(Minion minion) {
      return !inner.holds(minion);
    }

    @Override
    public boolean usesPillar() {
      return inner.usesPillar();
    }
  }

  /** Parts joined by {@code and} if all must hold, and otherwise by {@code or}. */
  record Joined(List<Condition> parts, boolean all) implements Condition {
    /** Puts the parts that need pillar last, since it may have to be compiled. */
    static Condition of(List<Condition> parts, boolean all) {
      if (parts.size() == 1) {
        return parts.get(0);
      }
      return new Joined(
          parts.stream().sorted(Comparator.comparing(Condition::usesPillar)).toList(), all);
    }

    @Override
    public boolean holds(Minion minion) {
      for (Condition part : parts) {
        if (part.holds(minion) != all) {
          return !all;
        }
      }
      return all;
    }

    @Override
    public boolean usesPillar() {
      return parts.get(parts.size() - 1).usesPillar();
    }
  }
}

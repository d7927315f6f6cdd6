package io.brine.worker.engine;

import io.brine.schemas.engine.JobEntry;
import io.brine.schemas.engine.RunEntry;
import io.brine.schemas.engine.ScheduleEntry;
import io.brine.schemas.engine.Stage;
import io.brine.schemas.engine.StepEntry;
import io.brine.schemas.engine.TargetEntry;
import io.brine.schemas.engine.TaskEntry;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.apache.avro.specific.SpecificRecord;
import org.jspecify.annotations.Nullable;

/**
 * One partition's entries, with indexes that are derived from them. Only {@link #apply} changes it,
 * so replaying the changelog rebuilds all of it.
 */
public final class EngineState {
  /** An entry's place in an index that is ordered by a time or a sequence number. */
  record Place(long order, String id) implements Comparable<Place> {
    @Override
    public int compareTo(Place other) {
      return order != other.order ? Long.compare(order, other.order) : id.compareTo(other.id);
    }
  }

  private final Map<String, SpecificRecord> entries = new HashMap<>();
  private final NavigableSet<Place> timers = new TreeSet<>();
  private final NavigableSet<Place> awaitingSlot = new TreeSet<>();
  private final NavigableSet<Place> forced = new TreeSet<>();
  private final NavigableSet<Place> parked = new TreeSet<>();
  private final Map<String, NavigableSet<Place>> awaitingKey = new HashMap<>();
  private final Set<String> schedules = new TreeSet<>();

  public void apply(Decision.Write write) {
    SpecificRecord entry = write.entry();
    SpecificRecord before =
        entry == null ? entries.remove(write.key()) : entries.put(write.key(), entry);
    if (before != null) {
      index(write.key(), before, false);
    }
    if (entry != null) {
      index(write.key(), entry, true);
    }
  }

  /** Stops attending to an entry that cannot be processed, until the entry is next written. */
  public void silence(String key) {
    SpecificRecord entry = entries.get(key);
    if (entry != null) {
      timers.remove(new Place(deadline(entry), key));
    }
    if (entry instanceof RunEntry run) {
      indexRun(run, false);
    }
  }

  public Map<String, SpecificRecord> entries() {
    return Collections.unmodifiableMap(entries);
  }

  <T extends SpecificRecord> @Nullable T find(Table<T> table, String id) {
    return table.type().cast(entries.get(table.key(id)));
  }

  NavigableSet<Place> timers() {
    return timers;
  }

  /** Runs that need only a slot and dispatch not to be paused, in order of arrival. */
  NavigableSet<Place> awaitingSlot() {
    return awaitingSlot;
  }

  /** Runs that need only a slot, in order of arrival. */
  NavigableSet<Place> forced() {
    return forced;
  }

  /** Running runs that nothing but a pause holds back. */
  NavigableSet<Place> parked() {
    return parked;
  }

  NavigableSet<Place> awaitingKey(String key) {
    return awaitingKey.getOrDefault(key, Collections.emptyNavigableSet());
  }

  Set<String> schedules() {
    return schedules;
  }

  static long deadline(SpecificRecord entry) {
    if (entry instanceof TargetEntry target) {
      return target.getDeadline();
    }
    if (entry instanceof RunEntry run) {
      return run.getDeadline();
    }
    if (entry instanceof StepEntry step) {
      return step.getDeadline();
    }
    if (entry instanceof JobEntry job) {
      return job.getDeadline();
    }
    if (entry instanceof TaskEntry task) {
      return task.getDeadline();
    }
    return entry instanceof ScheduleEntry schedule ? schedule.getDeadline() : 0;
  }

  private void index(String key, SpecificRecord entry, boolean present) {
    if (deadline(entry) != 0) {
      mark(timers, new Place(deadline(entry), key), present);
    }
    if (entry instanceof RunEntry run) {
      indexRun(run, present);
    }
    if (entry instanceof ScheduleEntry schedule) {
      mark(schedules, schedule.getSchedule().getName(), present);
    }
  }

  private void indexRun(RunEntry run, boolean present) {
    Place place = new Place(run.getSequence(), run.getJid());
    if (run.getStage() == Stage.AWAITS_SLOT) {
      mark(run.getObeysPause() ? awaitingSlot : forced, place, present);
    } else if (run.getStage() == Stage.AWAITS_KEY) {
      NavigableSet<Place> line = awaitingKey.computeIfAbsent(run.getKey(), key -> new TreeSet<>());
      mark(line, place, present);
      if (line.isEmpty()) {
        awaitingKey.remove(run.getKey());
      }
    } else if (run.getStage() == Stage.ACTIVE && run.getParked() && !run.getHeld()) {
      mark(parked, place, present);
    }
  }

  private static <T> void mark(Set<T> index, T member, boolean present) {
    if (present) {
      index.add(member);
    } else {
      index.remove(member);
    }
  }
}

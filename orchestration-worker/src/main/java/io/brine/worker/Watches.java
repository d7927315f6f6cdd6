package io.brine.worker;

import static java.util.Objects.requireNonNull;

import io.brine.schemas.Event;
import io.brine.schemas.EventSeen;
import io.brine.schemas.engine.StepEntry;
import io.brine.schemas.engine.Watch;
import io.brine.sls.python.Glob;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Json;
import io.brine.sls.value.None;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/**
 * The steps on this worker that wait for events. The engine's thread writes them and the follower
 * reads them.
 */
final class Watches {
  private record StepId(String jid, int step) {}

  /** A match to hand to the engine. */
  record Sighting(String route, EventSeen event) {}

  private static final class Waiter {
    final int partition;
    Watch watch;

    /**
     * The last event that it was shown, so that reading back for a new waiter repeats nothing for
     * it.
     */
    long shownUpTo = -1;

    boolean placed;

    Waiter(int partition, Watch watch) {
      this.partition = partition;
      this.watch = watch;
    }
  }

  private final Map<StepId, Waiter> waiters = new HashMap<>();
  private final Map<String, Set<StepId>> byTag = new HashMap<>();
  private final Map<String, Glob> globs = new HashMap<>();
  private final Set<StepId> unplaced = new HashSet<>();

  synchronized void update(int partition, StepEntry step) {
    StepId id = new StepId(step.getJid(), step.getIndex());
    Watch watch = step.getWatch();
    Waiter known = waiters.get(id);
    if (watch == null) {
      remove(id);
    } else if (known != null) {
      known.watch = watch;
    } else {
      waiters.put(id, new Waiter(partition, watch));
      byTag.computeIfAbsent(watch.getTagGlob(), tag -> new HashSet<>()).add(id);
      if (Glob.isPattern(watch.getTagGlob())) {
        globs.computeIfAbsent(watch.getTagGlob(), Glob::of);
      }
      unplaced.add(id);
      notifyAll();
    }
  }

  synchronized void drop(int partition) {
    waiters.entrySet().stream()
        .filter(entry -> entry.getValue().partition == partition)
        .map(Map.Entry::getKey)
        .toList()
        .forEach(this::remove);
  }

  /** Blocks while nothing waits. Gives true if it had to. */
  synchronized boolean awaitAny() throws InterruptedException {
    boolean idle = waiters.isEmpty();
    while (waiters.isEmpty()) {
      wait();
    }
    return idle;
  }

  /** The earliest time from which the waiters that are new since the last call need events. */
  synchronized OptionalLong place() {
    OptionalLong earliest = OptionalLong.empty();
    for (StepId id : unplaced) {
      Waiter waiter = requireNonNull(waiters.get(id));
      waiter.placed = true;
      earliest =
          OptionalLong.of(Math.min(waiter.watch.getSince(), earliest.orElse(Long.MAX_VALUE)));
    }
    unplaced.clear();
    return earliest;
  }

  /** Treats every waiter as new, after matches may have been lost. */
  synchronized void startOver() {
    unplaced.addAll(waiters.keySet());
    waiters.values().forEach(waiter -> waiter.shownUpTo = -1);
  }

  synchronized List<Sighting> show(Event event, long offset, long time) {
    Set<StepId> interested = new LinkedHashSet<>(byTag.getOrDefault(event.getTag(), Set.of()));
    globs.forEach(
        (glob, pattern) -> {
          if (pattern.matches(event.getTag())) {
            interested.addAll(byTag.getOrDefault(glob, Set.of()));
          }
        });
    List<Sighting> sightings = new ArrayList<>();
    Dict data = interested.isEmpty() ? new Dict() : Json.parseDict(event.getData());
    for (StepId id : interested) {
      Waiter waiter = requireNonNull(waiters.get(id));
      Watch watch = waiter.watch;
      if (waiter.placed && offset > waiter.shownUpTo && time >= watch.getSince()) {
        waiter.shownUpTo = offset;
        for (String sender : awaitedIn(data, watch)) {
          sightings.add(
              new Sighting(
                  watch.getRoute(), new EventSeen(id.jid(), id.step(), event.getId(), sender)));
        }
      }
    }
    return sightings;
  }

  /** An event may name a list of IDs, and a minion's event keeps its payload under "data". */
  private static List<String> awaitedIn(Dict data, Watch watch) {
    Value own = data.get(watch.getIdKey(), None.NONE);
    Value named = own.isNone() ? data.dict("data").get(watch.getIdKey(), None.NONE) : own;
    if (named instanceof Seq several) {
      return watch.getIds().stream().filter(Set.copyOf(several.strings())::contains).toList();
    }
    boolean awaited = !named.isNone() && watch.getIds().contains(named.toString());
    return awaited ? List.of(named.toString()) : List.of();
  }

  private void remove(StepId id) {
    Waiter waiter = waiters.remove(id);
    if (waiter != null) {
      unplaced.remove(id);
      String tag = waiter.watch.getTagGlob();
      Set<StepId> sharing = requireNonNull(byTag.get(tag));
      sharing.remove(id);
      if (sharing.isEmpty()) {
        byTag.remove(tag);
        globs.remove(tag);
      }
    }
  }
}

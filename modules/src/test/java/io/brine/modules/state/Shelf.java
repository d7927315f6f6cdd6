package io.brine.modules.state;

import io.brine.modules.api.Exposed;
import io.brine.modules.api.JobContext;
import io.brine.modules.api.StateResult;
import io.brine.sls.BrineException;
import io.brine.sls.graph.Chunk;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A state module that keeps its items in memory and notes its calls. Items called {@code bad...}
 * cannot be stocked.
 */
public final class Shelf {
  final Set<String> items = ConcurrentHashMap.newKeySet();
  final List<String> calls = new CopyOnWriteArrayList<>();
  private final CyclicBarrier pair = new CyclicBarrier(2);

  @Exposed(name = "shelf.stocked", doc = "Puts an item on the shelf.")
  StateResult stocked(JobContext job, String name) {
    calls.add(name + (job.test() ? "?" : ""));
    return stock(job, name);
  }

  @Exposed(name = "shelf.mod_watch", doc = "Dusts an item.")
  StateResult dust(String name) {
    calls.add("dust " + name);
    return StateResult.changed("Dusted", new Dict().put("dusted", true));
  }

  @Exposed(name = "shelf.paired", doc = "Ends only when another call has begun.")
  StateResult paired(String name)
      throws InterruptedException, BrokenBarrierException, TimeoutException {
    pair.await(30, TimeUnit.SECONDS);
    return StateResult.changed("Met", new Dict().put(name, true));
  }

  @Exposed(name = "shelf.has", doc = "Whether an item is there.")
  boolean has(String name) {
    return items.contains(name);
  }

  @Exposed(name = "shelf.label", doc = "Describes an item.")
  Dict label(String name, String colour) {
    return new Dict().put("text", colour + " " + name);
  }

  @Exposed(name = "shelf.stock_all", doc = "Stocks several items, or none.")
  Dict stockAll(JobContext job, List<String> names) {
    calls.add(String.join("+", names));
    if (names.stream().anyMatch(name -> name.startsWith("bad"))) {
      throw new BrineException("One of them is bad");
    }
    Dict results = new Dict();
    names.forEach(name -> results.put(name, stock(job, name).toDict()));
    return results;
  }

  private StateResult stock(JobContext job, String name) {
    if (name.startsWith("bad")) {
      return StateResult.failed("Out of stock");
    }
    if (items.contains(name)) {
      return StateResult.unchanged("Present");
    }
    if (job.test()) {
      return StateResult.wouldChange("Would be stocked", new Dict().put(name, "new"));
    }
    items.add(name);
    return StateResult.changed("Stocked", new Dict().put(name, "new"));
  }

  /** Stocks a batch with one call. */
  public static final class Stocker implements Aggregator {
    @Override
    public String module() {
      return "shelf";
    }

    @Override
    public Optional<String> batchKey(Chunk chunk) {
      return chunk.function().equals("stocked") ? Optional.of("") : Optional.empty();
    }

    @Override
    public Map<Chunk, StateResult> apply(JobContext job, List<Chunk> batch) {
      Dict byName =
          (Dict)
              job.call(
                  "shelf.stock_all", Value.ofStrings(batch.stream().map(Chunk::name).toList()));
      Map<Chunk, StateResult> results = new HashMap<>();
      batch.forEach(chunk -> results.put(chunk, StateResult.from(byName.dict(chunk.name()))));
      return results;
    }
  }
}

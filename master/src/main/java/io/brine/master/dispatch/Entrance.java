package io.brine.master.dispatch;

import io.brine.master.history.JobCache;
import io.brine.master.history.Listing;
import io.brine.master.history.Run;
import io.brine.schemas.Request;
import io.brine.sls.BrineException;
import io.brine.worker.engine.DispatchSettings;

/**
 * Takes operators' requests. It applies {@code max_queued}, since a partition of the engine sees
 * only its own waiters.
 */
public record Entrance(EngineClient engine, Control control, JobCache cache) {
  /** The accepted run; a refusal is a {@link BrineException}. */
  public Run submit(Request request) {
    if (!request.getForce() && Listing.of(request).dispatched()) {
      DispatchSettings settings = control.settings();
      if (cache.queued() >= settings.maxQueued()) {
        throw new BrineException(settings.queueIsFull());
      }
    }
    return engine.submit(request);
  }
}

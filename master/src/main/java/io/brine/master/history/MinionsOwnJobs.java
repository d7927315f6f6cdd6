package io.brine.master.history;

import io.brine.bus.JobIds;
import io.brine.bus.Topic;
import io.brine.schemas.Event;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Json;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Jobs that a minion's schedule or {@code brine-call} started. The engine never sees them, so their
 * events are their only record.
 */
public record MinionsOwnJobs(StoredRecords stored) {
  /** The minion's clock made the job ID. */
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(10);

  /** The data of the job's {@code ret} event; empty if there is none. */
  public Optional<Dict> returnOf(String jid) {
    long since;
    try {
      since = Math.max(0, JobIds.timeOf(jid).minus(CLOCK_SKEW).toEpochMilli());
    } catch (DateTimeException noJobId) {
      return Optional.empty();
    }
    List<Dict> found = new ArrayList<>();
    stored.read(
        Topic.EVENTS,
        Event.class,
        since,
        found::isEmpty,
        event -> {
          // The engine's own events are unmatched, and their runs expire with the job cache.
          if (event.getMatched()
              && event.getTag().equals("salt/job/" + jid + "/ret/" + event.getMinion())) {
            found.add(Json.parseDict(event.getData()).put("id", event.getMinion()));
          }
        });
    return found.stream().findFirst();
  }
}

package io.brine.minion.beacons;

import io.brine.modules.api.JobContext;
import io.brine.sls.value.Dict;
import java.io.IOException;
import java.util.List;

/** Watches one thing. Making one only checks its options; it opens nothing before it is polled. */
interface Beacon {
  /** The data of each event that is due. A {@code tag} in it is the end of the event's tag. */
  List<Dict> poll(JobContext job) throws IOException;

  /** Lets go of what it holds, so that what happens until the next poll goes unreported. */
  default void pause() throws IOException {}
}

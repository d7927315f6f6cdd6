package io.brine.modules.api;

import io.brine.sls.value.Dict;

/** Sends a host's events to the master. */
public interface EventSender {
  /** Whether the event was taken for delivery; a host with no master takes none. */
  boolean send(String tag, Dict data);
}

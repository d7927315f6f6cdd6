package io.brine.worker;

import io.brine.bus.Topic;

/** A record that is ready to be written. */
record Outgoing(Topic topic, int partition, String key, byte[] value, String traceparent) {}

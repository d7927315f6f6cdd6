package io.brine.worker.engine;

import java.time.ZoneId;

/**
 * Where an engine stands.
 *
 * @param announceMillis how often an unfinished run is announced anew, so that it outlives the
 *     retention of {@code runs}
 * @param zone the time zone of the master's schedules
 */
public record Placement(int partition, int partitions, long announceMillis, ZoneId zone) {}

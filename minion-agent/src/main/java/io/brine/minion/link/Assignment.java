package io.brine.minion.link;

import io.brine.schemas.Job;
import java.nio.ByteBuffer;

/**
 * A verified job for this minion.
 *
 * @param time when it was signed, by the master's clock
 * @param record as it was on the topic, which a master asks to see before it opens secrets
 */
record Assignment(Job job, long time, long offset, ByteBuffer record) {
  String jid() {
    return job.getJid();
  }
}

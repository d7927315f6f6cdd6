package io.brine.bus;

import io.brine.schemas.DeadLetter;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Describes records that could not be used. */
public final class DeadLetters {
  private static final int VALUE_BYTES = 4096;
  private static final int REASON_CHARACTERS = 1000;

  private DeadLetters() {}

  /** Keeps only the start of the value. A record that never reached a topic has -1 as its place. */
  public static DeadLetter of(
      String topic, int partition, long offset, long time, String reason, byte @Nullable [] value) {
    byte[] start =
        value == null ? new byte[0] : Arrays.copyOf(value, Math.min(value.length, VALUE_BYTES));
    String shortReason = reason.substring(0, Math.min(reason.length(), REASON_CHARACTERS));
    return new DeadLetter(topic, partition, offset, time, shortReason, ByteBuffer.wrap(start));
  }
}

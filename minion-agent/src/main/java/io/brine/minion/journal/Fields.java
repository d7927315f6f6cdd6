package io.brine.minion.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;

/** The bytes of one record: a type, then numbers and texts in an order that the type fixes. */
final class Fields {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream(128);

  Fields(byte type) {
    bytes.write(type);
  }

  Fields number(long number) {
    bytes.writeBytes(ByteBuffer.allocate(Long.BYTES).putLong(number).array());
    return this;
  }

  Fields flag(boolean flag) {
    bytes.write(flag ? 1 : 0);
    return this;
  }

  Fields text(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    number(encoded.length);
    bytes.writeBytes(encoded);
    return this;
  }

  byte[] toBytes() {
    return bytes.toByteArray();
  }

  /** Reads the fields back. */
  static final class Cursor {
    private final byte[] record;
    private final ByteBuffer buffer;

    Cursor(byte[] record) {
      this.record = record;
      this.buffer = ByteBuffer.wrap(record).position(1);
    }

    byte type() {
      return record[0];
    }

    long number() {
      return buffer.getLong();
    }

    boolean flag() {
      return buffer.get() != 0;
    }

    String text() {
      int length = Math.toIntExact(number());
      String text = new String(record, buffer.position(), length, UTF_8);
      buffer.position(buffer.position() + length);
      return text;
    }
  }
}

package io.brine.sls.value;

import java.util.Arrays;

/** Binary data. The array is never changed. */
public record Bytes(byte[] value) implements Value {
  @Override
  public boolean truthy() {
    return value.length > 0;
  }

  @Override
  public String typeName() {
    return "bytes";
  }

  @Override
  public String toString() {
    return Repr.bytes(value);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Bytes that && Arrays.equals(value, that.value);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(value);
  }
}

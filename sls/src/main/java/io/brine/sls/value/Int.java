package io.brine.sls.value;

/** An integer that fits 64 bits. */
public record Int(long value) implements Value {
  @Override
  public boolean truthy() {
    return value != 0;
  }

  @Override
  public String typeName() {
    return "int";
  }

  @Override
  public String toString() {
    return Long.toString(value);
  }
}

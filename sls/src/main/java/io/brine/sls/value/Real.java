package io.brine.sls.value;

/** Python's {@code float}. */
public record Real(double value) implements Value {
  @Override
  public boolean truthy() {
    return value != 0;
  }

  @Override
  public String typeName() {
    return "float";
  }

  @Override
  public String toString() {
    return Repr.real(value);
  }
}

package io.brine.sls.value;

/** Python's {@code True} and {@code False}. */
public enum Bool implements Value {
  FALSE,
  TRUE;

  @Override
  public boolean truthy() {
    return this == TRUE;
  }

  @Override
  public String typeName() {
    return "bool";
  }

  @Override
  public String toString() {
    return this == TRUE ? "True" : "False";
  }
}

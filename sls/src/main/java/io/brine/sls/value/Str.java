package io.brine.sls.value;

/** Text. */
public record Str(String value) implements Value {
  @Override
  public boolean truthy() {
    return !value.isEmpty();
  }

  @Override
  public String typeName() {
    return "str";
  }

  @Override
  public String toString() {
    return value;
  }

  @Override
  public String repr() {
    return Repr.quote(value);
  }

  // Written out because the generated pair is linked at first use, which slows every command's
  // start.
  @Override
  public boolean equals(Object other) {
    return other instanceof Str that && value.equals(that.value);
  }

  @Override
  public int hashCode() {
    return value.hashCode();
  }
}

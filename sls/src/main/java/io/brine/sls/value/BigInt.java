package io.brine.sls.value;

import java.math.BigInteger;

/** An integer beyond 64 bits, such as a job ID. {@link Value#of(BigInteger)} picks the type. */
public record BigInt(BigInteger value) implements Value {
  @Override
  public boolean truthy() {
    return value.signum() != 0;
  }

  @Override
  public String typeName() {
    return "int";
  }

  @Override
  public String toString() {
    return value.toString();
  }
}

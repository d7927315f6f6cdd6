package io.brine.sls.value;

/** An object that is not plain data, such as a macro or a date. It serializes as its text. */
public non-sealed interface Opaque extends Value {
  @Override
  default boolean truthy() {
    return true;
  }
}

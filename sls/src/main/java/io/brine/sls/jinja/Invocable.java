package io.brine.sls.jinja;

import io.brine.sls.value.Arguments;
import io.brine.sls.value.Opaque;
import io.brine.sls.value.Value;

/** A function, method or macro. */
interface Invocable extends Opaque {
  Value call(Arguments arguments, Scope caller);

  @Override
  default String typeName() {
    return "function";
  }
}

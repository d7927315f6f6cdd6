package io.brine.cli;

import io.brine.sls.value.Dict;
import io.brine.sls.value.Int;
import io.brine.sls.value.None;
import io.brine.sls.value.Real;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;

/** One message from the master. */
record Frame(Dict fields) {
  String type() {
    return text("type");
  }

  boolean isLast() {
    return type().equals("result") || type().equals("error");
  }

  int exit() {
    return number("exit");
  }

  Value returned() {
    return fields.get("return", None.NONE);
  }

  String text(String key) {
    return fields.text(key, "");
  }

  int number(String key) {
    Value value = fields.get(key, None.NONE);
    if (value instanceof Real real) {
      return (int) Math.ceil(real.value());
    }
    return value instanceof Int whole ? (int) whole.value() : 0;
  }

  Seq list(String key) {
    return fields.get(key) instanceof Seq list ? list : new Seq();
  }
}

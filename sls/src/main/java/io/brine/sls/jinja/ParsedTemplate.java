package io.brine.sls.jinja;

import io.brine.sls.Place;
import java.util.List;

/** A template ready to run. It never changes, so threads share it. */
record ParsedTemplate(Place whole, Body body, List<Inheritance.Block> blocks) {
  void run(Scope top, Output out) {
    top.set("self", top.inheritance());
    top.inheritance().run(this, out);
  }

  Jinja.Rendered render(Scope top) {
    Output out = new Output(true);
    run(top, out);
    String text = out.text();
    return new Jinja.Rendered(text, out.lines(text, whole));
  }
}

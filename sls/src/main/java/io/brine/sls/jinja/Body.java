package io.brine.sls.jinja;

import io.brine.sls.BrineException;
import io.brine.sls.value.Value;
import java.util.List;

/** A run of statements. */
record Body(List<Statement> statements) {
  static final Body EMPTY = new Body(List.of());

  Statement.Flow run(Scope scope, Output out) {
    for (Statement statement : statements) {
      Statement.Flow flow;
      try {
        flow = statement.run(scope, out);
      } catch (BrineException e) {
        throw Faults.at(statement.place(), e);
      } catch (StackOverflowError e) {
        throw statement.place().error("Jinja error: the expression or its data nests too deeply");
      }
      if (flow != Statement.Flow.NEXT) {
        return flow;
      }
    }
    return Statement.Flow.NEXT;
  }

  Value capture(Scope scope) {
    Output out = new Output(false);
    run(scope, out);
    Value text = scope.render().guard().captured(out.text());
    return scope.autoescapes() ? scope.render().markSafe(text) : text;
  }
}

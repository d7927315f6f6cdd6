package io.brine.minion.functions;

import io.brine.modules.api.StateResult;
import io.brine.sls.value.Dict;

/** The mapping of result, comment and changes with which schedule and beacon functions answer. */
final class Reply {
  private Reply() {}

  static Dict done(String comment) {
    return done(comment, new Dict());
  }

  static Dict done(String comment, Dict changes) {
    return StateResult.changed(comment, changes).toDict();
  }

  static Dict failed(String comment) {
    return StateResult.failed(comment).toDict();
  }

  /** A state's result from a function's: its own comment if it changed something for real. */
  static StateResult asState(Dict reply, boolean test, String comment) {
    StateResult result = StateResult.from(reply);
    if (result.isFailure()) {
      return result;
    }
    return test ? result.withStatus(StateResult.Status.WOULD_CHANGE) : result.withComment(comment);
  }
}

package io.brine.sls.jinja;

import io.brine.sls.BrineException;
import io.brine.sls.Place;
import io.brine.sls.SourceException;

/** Gives a failure the place at which it happened, and the way by which the render got there. */
final class Faults {
  private static final int MAX_CONTEXT_LINES = 25;

  private Faults() {}

  static SourceException at(Place place, BrineException cause) {
    if (cause instanceof SourceException placed) {
      return placed;
    }
    String message = String.valueOf(cause.getMessage());
    return place.error(message.startsWith("Jinja ") ? message : "Jinja error: " + message);
  }

  static SourceException via(SourceException fault, String how, Place place) {
    String context = fault.context();
    if (context.lines().count() >= MAX_CONTEXT_LINES) {
      return fault;
    }
    String step = how + " " + place;
    return new SourceException(
        fault.file(),
        fault.line(),
        fault.reason(),
        context.isEmpty() ? step : context + "\n" + step);
  }
}

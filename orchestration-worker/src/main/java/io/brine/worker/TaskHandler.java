package io.brine.worker;

import io.brine.schemas.Report;
import io.brine.schemas.Task;

/** Does the engine's slow work. It is called on many threads at once. */
public interface TaskHandler {
  /**
   * Gives a task's RETURNED report with its whole output; the worker fills in the ID, and splits a
   * large output. An exception fails the task with its message.
   */
  Report handle(Task task);
}

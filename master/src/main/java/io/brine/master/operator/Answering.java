package io.brine.master.operator;

import io.brine.sls.value.Dict;

/** Answers a request of the operator API for a user whom the transport has identified. */
public interface Answering {
  void handle(Dict request, String user, Frames frames);
}

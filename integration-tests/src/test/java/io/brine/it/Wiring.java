package io.brine.it;

import java.util.List;

/** The network between the hosts of a test. */
interface Wiring extends AutoCloseable {
  /** All hosts share the loopback interface, so no link can be cut. */
  Wiring LOOPBACK =
      new Wiring() {
        @Override
        public String address(String host) {
          return "127.0.0.1";
        }

        @Override
        public List<String> on(String host, List<String> words) {
          return words;
        }

        @Override
        public void close() {}
      };

  String address(String host);

  /** The command that runs these words on a host. */
  List<String> on(String host, List<String> words);

  @Override
  void close();
}

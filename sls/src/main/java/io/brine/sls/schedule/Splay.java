package io.brine.sls.schedule;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.UUID;

/**
 * How much later than its nominal time an entry runs. The delay is fixed for one host and entry: a
 * new draw for each run would bring two runs closer together than the period.
 */
record Splay(Duration least, Duration most) {
  static final Splay NONE = new Splay(Duration.ZERO, Duration.ZERO);

  Duration delay(String seed) {
    if (least.equals(most)) {
      return least;
    }
    long draw =
        UUID.nameUUIDFromBytes(seed.getBytes(StandardCharsets.UTF_8)).getLeastSignificantBits();
    return least.plusMillis(Math.floorMod(draw, most.minus(least).toMillis() + 1));
  }
}

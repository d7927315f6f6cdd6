package io.brine.minion.link;

import io.brine.sls.config.Config;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * How a minion finds and trusts its masters.
 *
 * @param firstRetry the wait after one failure, which doubles up to {@code longestRetry}
 * @param acceptanceWait between requests to accept a pending key
 * @param patience how long a job waits for a master that is away
 */
public record LinkSettings(
    List<InetSocketAddress> masters,
    String masterFinger,
    Path keyDirectory,
    Duration firstRetry,
    Duration longestRetry,
    Duration acceptanceWait,
    boolean retryWhenRejected,
    Duration patience) {
  private static final int MAX_PORT = 65_535;
  private static final int MAX_RETRY_MILLIS = 3_600_000;

  public static LinkSettings read(Config config) {
    int port = config.integer("master_port", 4506, 1, MAX_PORT);
    List<InetSocketAddress> masters = new ArrayList<>();
    for (String master : config.strings("master", List.of("salt"))) {
      masters.add(address(config, master, port));
    }
    if (masters.isEmpty()) {
      throw config.error("master", "must name at least one master");
    }
    if (config.flag("random_master", false) || config.flag("master_shuffle", false)) {
      Collections.shuffle(masters);
    }
    return new LinkSettings(
        List.copyOf(masters),
        config.text("master_finger", ""),
        keyDirectory(config),
        Duration.ofMillis(config.integer("recon_default", 500, 1, MAX_RETRY_MILLIS)),
        Duration.ofMillis(config.integer("recon_max", 5_000, 1, MAX_RETRY_MILLIS)),
        Duration.ofSeconds(config.integer("acceptance_wait_time", 10, 1, 86_400)),
        config.flag("rejected_retry", false),
        config.duration("master_wait", Duration.ofSeconds(60)));
  }

  public static Path keyDirectory(Config config) {
    return config.rootedPath("pki_dir", "/etc/brine/pki/minion");
  }

  Backoff backoff() {
    return new Backoff(firstRetry, longestRetry);
  }

  private static InetSocketAddress address(Config config, String master, int defaultPort) {
    boolean bareIpv6 = !master.startsWith("[") && master.indexOf(':') != master.lastIndexOf(':');
    int colon = bareIpv6 || master.endsWith("]") ? -1 : master.lastIndexOf(':');
    String host = (colon < 0 ? master : master.substring(0, colon)).replaceAll("^\\[|]$", "");
    String port = colon < 0 ? Integer.toString(defaultPort) : master.substring(colon + 1);
    if (!host.matches("[\\w.:%-]+")
        || !port.matches("[1-9]\\d{0,4}")
        || Integer.parseInt(port) > MAX_PORT) {
      throw config.error("master", "must be HOST or HOST:PORT, not '" + master + "'");
    }
    return InetSocketAddress.createUnresolved(host, Integer.parseInt(port));
  }
}

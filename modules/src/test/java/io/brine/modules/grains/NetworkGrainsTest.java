package io.brine.modules.grains;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.modules.network.Link;
import io.brine.sls.target.Subnet;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Value;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NetworkGrainsTest {
  private static Link link(String name, String... addresses) {
    return new Link(
        name,
        "",
        true,
        Stream.of(addresses).map(text -> new Link.Address(Subnet.parse(text), "")).toList());
  }

  @Test
  void addressesAreSortedByNumber() {
    Dict grains =
        NetworkGrains.addresses(
            List.of(
                link("lo", "127.0.0.1", "::1"),
                link("eth0", "52.1.2.3", "2001:db8::1"),
                link("eth1", "52.1.2.3")));

    assertThat(grains.get("ipv4")).isEqualTo(Value.ofStrings(List.of("52.1.2.3", "127.0.0.1")));
    assertThat(grains.get("ipv6")).isEqualTo(Value.ofStrings(List.of("::1", "2001:db8::1")));
  }
}

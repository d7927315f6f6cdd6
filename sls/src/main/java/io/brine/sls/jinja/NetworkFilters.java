package io.brine.sls.jinja;

import io.brine.sls.BrineException;
import io.brine.sls.python.IpAddress;
import io.brine.sls.python.Text;
import io.brine.sls.value.Bytes;
import io.brine.sls.value.Dict;
import io.brine.sls.value.None;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Salt's filters for addresses and networks. */
final class NetworkFilters {
  static final Builtins TABLE = new Builtins();

  /** The ranges that Python 3.10 calls private: those that are not reachable from everywhere. */
  private static final String PRIVATE =
      "0.0.0.0/8 10.0.0.0/8 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 192.168.0.0/16 "
          + "198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 240.0.0.0/4 ::/127 ::ffff:0:0/96 100::/64 2001::/23 2001:db8::/32 fc00::/7 fe80::/10";

  private static final String RESERVED =
      "240.0.0.0/4 ::/3 4000::/2 8000::/2 c000::/3 e000::/4 f000::/5 f800::/6 fe00::/9";

  static {
    TABLE.test("is_ip(ip_addr, options)", call -> address(call.input(), 0, call).isPresent());
    TABLE.test("is_ipv4(ip_addr, options)", call -> address(call.input(), 4, call).isPresent());
    TABLE.test("is_ipv6(ip_addr, options)", call -> address(call.input(), 6, call).isPresent());
    TABLE.add("ipaddr(value, options)", call -> each(call, 0, NetworkFilters::text));
    TABLE.add("ipv4(value, options)", call -> each(call, 4, NetworkFilters::text));
    TABLE.add("ipv6(value, options)", call -> each(call, 6, NetworkFilters::text));
    TABLE.add(
        "ip_host(value, options, version)",
        call ->
            eachOrNone(
                call,
                address ->
                    text(address.prefix() < 0 ? address.withPrefix(address.bits()) : address)));
    TABLE.add(
        "network_size(value, options, version)",
        call -> eachOrNone(call, address -> Value.of(address.size())));
    TABLE.add(
        "network_hosts(value, options, version)", call -> eachOrNone(call, NetworkFilters::hosts));
    TABLE.add(
        "filter_by_networks(values, networks)",
        call ->
            call.has("networks") ? inNetworks(call.input(), call.get("networks")) : call.input());
    TABLE.add(
        "ipwrap(data)",
        call ->
            call.input() instanceof Seq list
                ? Seq.copyOf(list.items().stream().map(NetworkFilters::wrap).toList())
                : wrap(call.input()));
    TABLE.text(
        "gen_mac(prefix)",
        call ->
            call.text()
                + ThreadLocalRandom.current()
                    .ints(3, 0, 256)
                    .mapToObj(part -> String.format(":%02X", part))
                    .collect(Collectors.joining()));
    TABLE.add("mac_str_to_bytes(mac_str)", call -> macBytes(call.text()));
  }

  private NetworkFilters() {}

  private static Value text(IpAddress address) {
    return new Str(address.toString());
  }

  /** Version 0 stands for either. */
  private static Optional<IpAddress> address(Value value, int version, Call call) {
    List<String> options = Text.words(call.string("options", "").replace(',', ' '), -1);
    return IpAddress.parse(Coerce.text(value))
        .filter(address -> version == 0 || address.version() == version)
        .filter(address -> options.stream().allMatch(option -> has(address, option)));
  }

  private static boolean has(IpAddress address, String option) {
    return switch (option) {
      case "private" -> isIn(address, PRIVATE);
      case "global", "public" -> !isIn(address, PRIVATE);
      case "loopback", "lo" -> isIn(address, "127.0.0.0/8 ::1/128");
      case "link-local", "link_local", "linklocal", "ll" ->
          isIn(address, "169.254.0.0/16 fe80::/10");
      case "site-local", "site_local", "sl" -> isIn(address, "fec0::/10");
      case "multicast" -> isIn(address, "224.0.0.0/4 ff00::/8");
      case "reserved" -> isIn(address, RESERVED);
      case "unspecified" -> address.number().signum() == 0;
      default -> true;
    };
  }

  private static boolean isIn(IpAddress address, String networks) {
    return Text.words(networks, -1).stream()
        .anyMatch(network -> require(new Str(network)).contains(address));
  }

  private static IpAddress require(Value text) {
    return IpAddress.parse(Coerce.text(text))
        .orElseThrow(
            () ->
                new BrineException(text.repr() + " does not appear to be an IPv4 or IPv6 address"));
  }

  /** Of a list, the addresses of version 4 come first, and what is no address is left out. */
  private static Value each(Call call, int version, Function<IpAddress, Value> result) {
    if (!(call.input() instanceof Seq list)) {
      return address(call.input(), version, call).map(result).orElse(None.NONE);
    }
    return Seq.copyOf(
        list.items().stream()
            .flatMap(item -> address(item, version, call).stream())
            .sorted(Comparator.comparingInt(IpAddress::version))
            .map(result)
            .toList());
  }

  private static Value eachOrNone(Call call, Function<IpAddress, Value> result) {
    Value found = each(call, call.integer("version", 0), result);
    return found.truthy() ? found : None.NONE;
  }

  private static Value hosts(IpAddress network) {
    int size = Limits.items(Coerce.index(Value.of(network.size())));
    int first = size > 2 ? 1 : 0;
    int end = size > 2 && network.version() == 4 ? size - 1 : size;
    return Seq.copyOf(
        IntStream.range(first, end).mapToObj(index -> text(network.at(index))).toList());
  }

  private static Value inNetworks(Value values, Value networks) {
    if (values instanceof Dict interfaces) {
      Dict filtered = interfaces.copy();
      filtered.entries().replaceAll((name, addresses) -> inNetworks(addresses, networks));
      return filtered;
    }
    List<IpAddress> ranges = Coerce.items(networks).stream().map(NetworkFilters::require).toList();
    return Seq.copyOf(
        Coerce.items(values).stream()
            .filter(value -> ranges.stream().anyMatch(range -> range.contains(require(value))))
            .toList());
  }

  private static Value wrap(Value value) {
    boolean version6 =
        value instanceof Str text
            && IpAddress.parse(text.value()).filter(address -> address.version() == 6).isPresent();
    return version6 ? new Str("[" + value + "]") : value;
  }

  private static Value macBytes(String mac) {
    if (!mac.matches("\\p{XDigit}{2}(\\P{XDigit}?)(?:\\p{XDigit}{2}\\1){4}\\p{XDigit}{2}")) {
      throw new BrineException("Invalid MAC address");
    }
    return new Bytes(HexFormat.of().parseHex(mac.replaceAll("\\P{XDigit}", "")));
  }
}

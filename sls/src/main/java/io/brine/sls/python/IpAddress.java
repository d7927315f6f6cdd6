package io.brine.sls.python;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * An IPv4 or IPv6 address, read and written as Python's {@code ipaddress} does. No name is ever
 * looked up.
 *
 * @param prefix the length of the network's part, or -1 if the text gave none
 */
public record IpAddress(int version, BigInteger number, int prefix) {
  private static final int GROUPS = 8;

  /**
   * Reads {@code 10.0.0.1}, {@code 10.0.0.1/8}, {@code 10.0.0.1/255.0.0.0} or {@code fe80::1/64}.
   */
  public static Optional<IpAddress> parse(String text) {
    List<String> parts = Text.split(text, "/", 1);
    int version = text.contains(":") ? 6 : 4;
    BigInteger number =
        version == 6
            ? parseVersion6(parts.get(0).replaceFirst("%.+", ""))
            : parseVersion4(parts.get(0));
    if (number == null) {
      return Optional.empty();
    }
    IpAddress address = new IpAddress(version, number, -1);
    if (parts.size() == 1) {
      return Optional.of(address);
    }
    int prefix = parsePrefix(parts.get(1), version);
    return prefix >= 0 && prefix <= address.bits()
        ? Optional.of(address.withPrefix(prefix))
        : Optional.empty();
  }

  private static @Nullable BigInteger parseVersion4(String text) {
    if (!text.matches("(?:(?:25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)(?:\\.(?!$)|$)){4}")) {
      return null;
    }
    return BigInteger.valueOf(
        Text.split(text, ".", -1).stream()
            .mapToLong(Long::parseLong)
            .reduce(0, (high, low) -> (high << 8) | low));
  }

  private static @Nullable BigInteger parseVersion6(String text) {
    int tailStart = text.lastIndexOf(':') + 1;
    BigInteger tail = parseVersion4(text.substring(tailStart));
    List<String> halves =
        Text.split(tail == null ? text : text.substring(0, tailStart) + "0:0", "::", 1);
    List<String> groups = new ArrayList<>(groups(halves.get(0)));
    if (halves.size() == 2) {
      List<String> last = groups(halves.get(1));
      groups.addAll(Collections.nCopies(Math.max(1, GROUPS - groups.size() - last.size()), "0"));
      groups.addAll(last);
    }
    if (groups.size() != GROUPS
        || !groups.stream().allMatch(group -> group.matches("\\p{XDigit}{1,4}"))) {
      return null;
    }
    BigInteger number =
        groups.stream()
            .map(group -> new BigInteger(group, 16))
            .reduce(BigInteger.ZERO, (high, low) -> high.shiftLeft(16).or(low));
    return tail == null ? number : number.or(tail);
  }

  private static List<String> groups(String text) {
    return text.isEmpty() ? List.of() : Text.split(text, ":", -1);
  }

  private static int parsePrefix(String text, int version) {
    if (text.matches("\\d{1,3}")) {
      return Integer.parseInt(text);
    }
    BigInteger mask = version == 4 ? parseVersion4(text) : null;
    return mask != null && Integer.numberOfLeadingZeros(~mask.intValue()) == mask.bitCount()
        ? mask.bitCount()
        : -1;
  }

  public int bits() {
    return version == 4 ? 32 : 128;
  }

  public IpAddress withPrefix(int length) {
    return new IpAddress(version, number, length);
  }

  /** How many addresses the network has. */
  public BigInteger size() {
    return BigInteger.ONE.shiftLeft(prefix < 0 ? 0 : bits() - prefix);
  }

  /** An address of the network, counted from its first. */
  public IpAddress at(long index) {
    return new IpAddress(
        version, number.subtract(number.mod(size())).add(BigInteger.valueOf(index)), -1);
  }

  /** Whether the other address is in this one's network. */
  public boolean contains(IpAddress other) {
    return version == other.version && at(0).equals(other.withPrefix(prefix).at(0));
  }

  @Override
  public String toString() {
    if (version == 6 && number.shiftRight(32).equals(BigInteger.valueOf(0xffff))) {
      return "::ffff:" + new IpAddress(4, number, prefix);
    }
    int width = version == 4 ? 8 : 16;
    StringJoiner groups = new StringJoiner(version == 4 ? "." : ":");
    for (int shift = bits() - width; shift >= 0; shift -= width) {
      groups.add(
          Integer.toString(
              number.shiftRight(shift).intValue() & ((1 << width) - 1), version == 4 ? 10 : 16));
    }
    return (version == 4 ? groups.toString() : compress(groups.toString()))
        + (prefix < 0 ? "" : "/" + prefix);
  }

  private static String compress(String groups) {
    for (int zeros = GROUPS; zeros >= 2; zeros--) {
      String compressed = groups.replaceFirst("(?:^|:)0(?::0){" + (zeros - 1) + "}(?::|$)", "::");
      if (!compressed.equals(groups)) {
        return compressed;
      }
    }
    return groups;
  }
}

package io.brine.sls.target;

import io.brine.sls.BrineException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** An IPv4 or IPv6 network, or a single address. Parsing never asks DNS. */
public final class Subnet {
  private static final Pattern VERSION_4 =
      Pattern.compile("(?:(?:25[0-5]|2[0-4]\\d|1?\\d?\\d)(?:\\.(?!$)|$)){4}");
  private static final Pattern VERSION_6 = Pattern.compile("[0-9a-fA-F]*:[0-9a-fA-F:.]+");

  private final BigInteger address;
  private final int width;
  private final int prefix;

  private Subnet(BigInteger address, int width, int prefix) {
    this.address = address;
    this.width = width;
    this.prefix = prefix;
  }

  /** Reads {@code address}, {@code address/length} or {@code address/netmask}. */
  public static Subnet parse(String text) {
    return find(text)
        .orElseThrow(() -> new BrineException("'" + text + "' is not an IP address or network"));
  }

  /** From the 4 or 16 bytes of an address. */
  public static Subnet of(byte[] address, int prefixLength) {
    return new Subnet(new BigInteger(1, address), address.length * Byte.SIZE, prefixLength);
  }

  public int prefixLength() {
    return prefix;
  }

  private static Optional<Subnet> find(String text) {
    String[] parts = text.strip().split("/", 2);
    String host = parts[0].replaceFirst("%.*", "");
    boolean version4 = VERSION_4.matcher(host).matches();
    if (!version4 && !VERSION_6.matcher(host).matches()) {
      return Optional.empty();
    }
    try {
      byte[] bytes = InetAddress.getByName(version4 ? host : "[" + host + "]").getAddress();
      int width = bytes.length * Byte.SIZE;
      int prefix = parts.length == 1 ? width : prefixOf(parts[1]);
      return prefix < 0 || prefix > width
          ? Optional.empty()
          : Optional.of(new Subnet(new BigInteger(1, bytes), width, prefix));
    } catch (UnknownHostException e) {
      return Optional.empty();
    }
  }

  private static int prefixOf(String text) {
    if (text.matches("\\d{1,3}")) {
      return Integer.parseInt(text);
    }
    if (!VERSION_4.matcher(text).matches()) {
      return -1;
    }
    int mask = parse(text).address.intValue();
    return Integer.bitCount(mask) == Integer.numberOfLeadingZeros(~mask)
        ? Integer.bitCount(mask)
        : -1;
  }

  public boolean isVersion4() {
    return width == Integer.SIZE;
  }

  /** Whether the text is an address in this network. */
  public boolean contains(String other) {
    return find(other)
        .filter(
            that -> that.width == width && that.address.xor(address).bitLength() <= width - prefix)
        .isPresent();
  }

  /** The address as given, in its shortest form. */
  public String address() {
    return format(address);
  }

  public String netmask() {
    return format(
        BigInteger.ONE.shiftLeft(prefix).subtract(BigInteger.ONE).shiftLeft(width - prefix));
  }

  /** The network in CIDR form. */
  @Override
  public String toString() {
    return format(address.shiftRight(width - prefix).shiftLeft(width - prefix)) + "/" + prefix;
  }

  private String format(BigInteger number) {
    int bits = isVersion4() ? 8 : 16;
    List<String> groups = new ArrayList<>();
    for (int shift = width - bits; shift >= 0; shift -= bits) {
      groups.add(
          Integer.toString(
              number.shiftRight(shift).intValue() & ((1 << bits) - 1), isVersion4() ? 10 : 16));
    }
    if (isVersion4()) {
      return String.join(".", groups);
    }
    for (int run = groups.size(); run > 1; run--) {
      int at = Collections.indexOfSubList(groups, Collections.nCopies(run, "0"));
      if (at >= 0) {
        return String.join(":", groups.subList(0, at))
            + "::"
            + String.join(":", groups.subList(at + run, groups.size()));
      }
    }
    return String.join(":", groups);
  }
}

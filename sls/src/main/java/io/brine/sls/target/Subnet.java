package io.brine.sls.target;

import io.brine.sls.BrineException;
import io.brine.sls.python.IpAddress;
import java.math.BigInteger;
import java.util.Comparator;

/** An IPv4 or IPv6 address with its network, which may be just that address. */
public final class Subnet {
  public static final Comparator<Subnet> BY_ADDRESS =
      Comparator.comparing(subnet -> subnet.address.number());

  private final IpAddress address;

  private Subnet(IpAddress address) {
    this.address = address.prefix() < 0 ? address.withPrefix(address.bits()) : address;
  }

  /** Reads {@code address}, {@code address/length} or {@code address/netmask}, without DNS. */
  public static Subnet parse(String text) {
    return new Subnet(
        IpAddress.parse(text.strip())
            .orElseThrow(
                () -> new BrineException("'" + text + "' is not an IP address or network")));
  }

  /** From the 4 or 16 bytes of an address. */
  public static Subnet of(byte[] address, int prefixLength) {
    return new Subnet(
        new IpAddress(address.length == 4 ? 4 : 6, new BigInteger(1, address), prefixLength));
  }

  public int prefixLength() {
    return address.prefix();
  }

  public boolean isVersion4() {
    return address.version() == 4;
  }

  /** Whether the text is an address in this network. */
  public boolean contains(String other) {
    return IpAddress.parse(other).filter(address::contains).isPresent();
  }

  /** The address as given, in its shortest form. */
  public String address() {
    return format(address.number());
  }

  /** The highest address of the network: in IPv4, its broadcast address. */
  public String lastAddress() {
    return format(address.number().or(address.size().subtract(BigInteger.ONE)));
  }

  public String netmask() {
    return format(BigInteger.ONE.shiftLeft(address.bits()).subtract(address.size()));
  }

  /** The network in CIDR form. */
  @Override
  public String toString() {
    return address.at(0).withPrefix(address.prefix()).toString();
  }

  private String format(BigInteger number) {
    return new IpAddress(address.version(), number, -1).toString();
  }
}

package io.brine.bus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;

/** W3C trace context, which follows an event through everything that it causes. */
public final class Traces {
  public static final String HEADER = "traceparent";

  private static final Pattern VALID =
      Pattern.compile("00-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}");
  private static final int SPAN_START = 36;
  private static final int SPAN_END = 52;

  private Traces() {}

  /** The context of a new trace. */
  public static String start() {
    return "00-" + randomHex() + randomHex() + "-" + randomHex() + "-01";
  }

  /** A new span in the parent's trace, or a new trace if the parent is not valid. */
  public static String childOf(String parent) {
    if (!VALID.matcher(parent).matches()) {
      return start();
    }
    return parent.substring(0, SPAN_START) + randomHex() + parent.substring(SPAN_END);
  }

  /** A record's context, or empty text if it has no valid one. */
  public static String read(Headers headers) {
    Header header = headers.lastHeader(HEADER);
    String value =
        header == null || header.value() == null ? "" : new String(header.value(), UTF_8);
    return checked(value);
  }

  /** The text if it is a valid context, else empty text. */
  public static String checked(String traceparent) {
    return VALID.matcher(traceparent).matches() ? traceparent : "";
  }

  /** Replaces a record's context; empty text only removes it. */
  public static Headers write(Headers headers, String traceparent) {
    headers.remove(HEADER);
    return traceparent.isEmpty() ? headers : headers.add(HEADER, traceparent.getBytes(UTF_8));
  }

  private static String randomHex() {
    return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong() | 1);
  }
}

package io.brine.sls.jinja;

import io.brine.sls.BrineException;
import io.brine.sls.python.IpAddress;
import io.brine.sls.value.Arguments;
import io.brine.sls.value.Int;
import io.brine.sls.value.None;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** Salt's filters that look at the machine on which the template is rendered. */
final class SystemFilters {
  static final Builtins TABLE = new Builtins();

  private static final int SAMPLE_BYTES = 2048;
  private static final double MOST_ODD_BYTES_IN_TEXT = 0.3;

  @FunctionalInterface
  private interface FileReader<T> {
    T read(Path path) throws IOException;
  }

  static {
    TABLE.test("is_empty(filename)", call -> isFile(call) && read(call, Files::size) == 0);
    TABLE.test(
        "is_text_file(path)", call -> isFile(call) && read(call, SystemFilters::looksLikeText));
    TABLE.test(
        "is_bin_file(path)", call -> isFile(call) && !read(call, SystemFilters::looksLikeText));
    TABLE.add("list_files(directory)", call -> read(call, SystemFilters::walk));
    TABLE.text(
        "file_hashsum(path, form, chunk_size)",
        call -> read(call, path -> hash(path, call.string("form", "sha256"))));
    TABLE.text("dns_check(addr, port, safe, ipv6)", SystemFilters::resolve);
    TABLE.add(
        "which(exe)", call -> call.render().host().call("cmd.which", Arguments.of(call.input())));
    TABLE.add(
        "http_query(*, **)", call -> call.render().host().call("http.query", call.arguments()));
    TABLE.add("get_uid(user)", SystemFilters::userId);
  }

  private SystemFilters() {}

  private static boolean isFile(Call call) {
    return read(call, path -> Files.isRegularFile(path) && Files.isReadable(path));
  }

  private static <T> T read(Call call, FileReader<T> reader) {
    try {
      return reader.read(Path.of(call.text()));
    } catch (IOException | UncheckedIOException | InvalidPathException e) {
      throw new BrineException(call.function() + "() cannot read " + call.text(), e);
    }
  }

  private static boolean looksLikeText(Path path) throws IOException {
    byte[] sample;
    try (InputStream in = Files.newInputStream(path)) {
      sample = in.readNBytes(SAMPLE_BYTES);
    }
    String text = new String(sample, StandardCharsets.UTF_8);
    long odd =
        text.chars()
            .filter(c -> c == 0xFFFD || (Character.isISOControl(c) && !Character.isWhitespace(c)))
            .count();
    return text.indexOf(0) < 0 && odd <= MOST_ODD_BYTES_IN_TEXT * text.length();
  }

  private static Value walk(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      return Seq.of(new Str(directory.toString()));
    }
    try (Stream<Path> paths = Files.walk(directory)) {
      List<String> names = paths.limit(Limits.MAX_ITEMS + 1L).map(Path::toString).sorted().toList();
      Limits.items(names.size());
      return Value.ofStrings(names);
    }
  }

  private static String hash(Path path, String algorithm) throws IOException {
    MessageDigest digest = DigestFilters.digest(algorithm);
    try (InputStream in = new DigestInputStream(Files.newInputStream(path), digest)) {
      in.transferTo(OutputStream.nullOutputStream());
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  private static String resolve(Call call) {
    String failure = "DNS lookup of '" + call.text() + "' failed.";
    try {
      return Arrays.stream(InetAddress.getAllByName(call.text()))
          .filter(
              address ->
                  !call.has("ipv6") || call.flag("ipv6") || !(address instanceof Inet6Address))
          .min(
              Comparator.comparing(
                  address -> (address instanceof Inet6Address) != call.flag("ipv6")))
          .flatMap(address -> IpAddress.parse(address.getHostAddress()))
          .map(address -> address.version() == 6 ? "[" + address + "]" : address.toString())
          .orElseThrow(() -> new BrineException(failure));
    } catch (UnknownHostException e) {
      throw new BrineException(failure, e);
    }
  }

  private static Value userId(Call call) {
    Value user = call.has("user") ? call.input() : Value.of(System.getProperty("user.name"));
    Value id = call.render().host().call("file.user_to_uid", Arguments.of(user));
    return id instanceof Int ? id : None.NONE;
  }
}

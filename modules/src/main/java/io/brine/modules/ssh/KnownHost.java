package io.brine.modules.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.brine.modules.api.InvocationException;
import io.brine.sls.BrineException;
import io.brine.sls.value.Dict;
import io.brine.sls.value.None;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** One line of a {@code known_hosts} file: names, plain or hashed, and a key. */
record KnownHost(String names, PublicKey key) {
  private static final String HASHED = "|1|";
  private static final int SALT_BYTES = 20;

  /** Comments, and the lines of certificate authorities and revoked keys, are no entries. */
  static Optional<KnownHost> parse(String line) {
    String[] words = line.strip().split("\\s+", 4);
    if (words.length < 3 || words[0].startsWith("#") || words[0].startsWith("@")) {
      return Optional.empty();
    }
    return Optional.of(new KnownHost(words[0], new PublicKey(words[1], words[2])))
        .filter(entry -> entry.key.isValid());
  }

  /** The name under which ssh looks a host up. */
  static String address(String host, int port) {
    if (!host.matches("[^\\s,-][^\\s,]*")) {
      throw new InvocationException("'" + host + "' is not a host name");
    }
    return port == 22 ? host : "[" + host + "]:" + port;
  }

  boolean isFor(String address) {
    List<String> parts = List.of(names.split("\\|", -1));
    if (names.startsWith(HASHED)
        && parts.size() == 4
        && new PublicKey("", parts.get(2)).isValid()) {
      return names.equals(hash(address, Base64.getDecoder().decode(parts.get(2))));
    }
    return Stream.of(names.split(",", -1)).anyMatch(address::equalsIgnoreCase);
  }

  KnownHost hashed() {
    return new KnownHost(hash(names, new SecureRandom().generateSeed(SALT_BYTES)), key);
  }

  private static String hash(String address, byte[] salt) {
    try {
      Mac mac = Mac.getInstance("HmacSHA1");
      mac.init(new SecretKeySpec(salt, "HmacSHA1"));
      byte[] digest = mac.doFinal(address.toLowerCase(Locale.ROOT).getBytes(UTF_8));
      return HASHED
          + Base64.getEncoder().encodeToString(salt)
          + "|"
          + Base64.getEncoder().encodeToString(digest);
    } catch (GeneralSecurityException unavailable) {
      throw new BrineException("Cannot hash a host name: " + unavailable.getMessage(), unavailable);
    }
  }

  String line() {
    return names + " " + key.type() + " " + key.blob();
  }

  /** The entries in Salt's form; None if there are none. */
  static Value describe(List<KnownHost> entries, String hashType) {
    return entries.isEmpty()
        ? None.NONE
        : Seq.copyOf(
            entries.stream()
                .map(
                    entry ->
                        new Dict()
                            .put("hostname", entry.names)
                            .put("key", entry.key.blob())
                            .put("enc", entry.key.type())
                            .put("fingerprint", entry.key.fingerprint(hashType)))
                .toList());
  }
}

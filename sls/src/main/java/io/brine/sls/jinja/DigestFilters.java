package io.brine.sls.jinja;

import io.brine.sls.BrineException;
import io.brine.sls.value.Bytes;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Salt's filters for Base64, digests and random text. */
final class DigestFilters {
  static final Builtins TABLE = new Builtins();

  /** The namespace of Salt's name-based UUIDs. */
  private static final String UUID_NAMESPACE = "91633EBF1C865E33935A28061F4B480E";

  static {
    TABLE.text(
        "base64_encode(instr)",
        call -> Base64.getEncoder().encodeToString(Coerce.bytes(call.input())));
    TABLE.add("base64_decode(instr)", DigestFilters::decode);
    for (String algorithm : List.of("md5", "sha1", "sha256", "sha512")) {
      TABLE.text(algorithm + "(instr)", call -> hexDigest(algorithm, call.input()));
    }
    TABLE.text("hmac_compute(string, shared_secret)", call -> HexFormat.of().formatHex(hmac(call)));
    TABLE.test(
        "hmac(string, shared_secret, challenge_hmac)",
        call ->
            MessageDigest.isEqual(
                Base64.getEncoder().encode(hmac(call)), Coerce.bytes(call.get("challenge_hmac"))));
    TABLE.text("uuid(val)", DigestFilters::uuid);
    TABLE.text("random_hash(size, hash_type)", DigestFilters::randomHash);
    TABLE.text("random_str(size)", call -> randomText(Limits.items(call.integer("size"))));
    TABLE.alias("random_hash", "rand_str");
  }

  private DigestFilters() {}

  private static Value decode(Call call) {
    byte[] bytes;
    try {
      bytes = Base64.getMimeDecoder().decode(Coerce.bytes(call.input()));
    } catch (IllegalArgumentException e) {
      throw new BrineException("the text is not valid Base64", e);
    }
    String text = BytesMethods.utf8(bytes);
    return text != null ? new Str(text) : new Bytes(bytes);
  }

  /** The algorithm has Python's name. */
  static MessageDigest digest(String algorithm) {
    try {
      return MessageDigest.getInstance(
          algorithm.replaceFirst("^sha(?!3_)", "SHA-").replace('_', '-'));
    } catch (GeneralSecurityException e) {
      throw new BrineException("Invalid hash type: " + algorithm, e);
    }
  }

  private static String hexDigest(String algorithm, Value data) {
    return HexFormat.of().formatHex(digest(algorithm).digest(Coerce.bytes(data)));
  }

  private static byte[] hmac(Call call) {
    byte[] key = Coerce.bytes(call.get("shared_secret"));
    try {
      Mac mac = Mac.getInstance("HmacSHA256");
      // Java refuses an empty key. HMAC pads a key with zeros, so one zero means the same.
      mac.init(new SecretKeySpec(key.length == 0 ? new byte[1] : key, mac.getAlgorithm()));
      return mac.doFinal(Coerce.bytes(call.input()));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Version 5 of RFC 4122. */
  private static String uuid(Call call) {
    MessageDigest sha1 = digest("sha1");
    sha1.update(HexFormat.of().parseHex(UUID_NAMESPACE));
    ByteBuffer hash = ByteBuffer.wrap(sha1.digest(Coerce.bytes(call.input())));
    long withVersion = (hash.getLong() & ~0xF000L) | 0x5000L;
    long withVariant = (hash.getLong() & (Long.MAX_VALUE >> 1)) | Long.MIN_VALUE;
    return new UUID(withVersion, withVariant).toString();
  }

  private static String randomHash(Call call) {
    BigInteger choices = Coerce.integer(call.input()).abs().add(BigInteger.ONE);
    BigInteger number =
        new BigInteger(choices.bitLength() + Long.SIZE, new SecureRandom()).mod(choices);
    return hexDigest(call.string("hash_type", "md5"), new Str(number.toString()));
  }

  private static String randomText(int size) {
    byte[] bytes = new byte[size];
    new SecureRandom().nextBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes).substring(0, size);
  }
}

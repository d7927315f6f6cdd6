package io.brine.master.trust;

import io.brine.sls.BrineException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts secrets that pass through Kafka, so that only masters can read them.
 *
 * <p>A sealed value is a version byte, a random salt, and AES-GCM under a key derived from that
 * salt. A key for each value avoids GCM's limit on the number of random nonces.
 */
public final class Sealer {
  private static final byte VERSION = 1;
  private static final int HEADER_BYTES = 1 + 24;
  private static final int TAG_BITS = 128;
  private static final int NONCE_BYTES = 12;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final SecretKeySpec secret;

  public Sealer(byte[] secret) {
    this.secret = new SecretKeySpec(secret, "HmacSHA256");
  }

  public byte[] seal(byte[] plain) {
    byte[] header = new byte[HEADER_BYTES];
    RANDOM.nextBytes(header);
    header[0] = VERSION;
    try {
      byte[] body = cipher(Cipher.ENCRYPT_MODE, header).doFinal(plain);
      return ByteBuffer.allocate(header.length + body.length).put(header).put(body).array();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Throws {@code BrineException} if the value was changed, or sealed with another key. */
  public byte[] open(byte[] sealed) {
    if (sealed.length < HEADER_BYTES + TAG_BITS / Byte.SIZE || sealed[0] != VERSION) {
      throw new BrineException("A sealed value is damaged, or comes from a newer version of Brine");
    }
    try {
      return cipher(Cipher.DECRYPT_MODE, Arrays.copyOf(sealed, HEADER_BYTES))
          .doFinal(sealed, HEADER_BYTES, sealed.length - HEADER_BYTES);
    } catch (GeneralSecurityException e) {
      throw new BrineException(
          "Cannot open a sealed value: all masters must have the same sealing.key", e);
    }
  }

  private Cipher cipher(int mode, byte[] header) throws GeneralSecurityException {
    Mac derivation = Mac.getInstance(secret.getAlgorithm());
    derivation.init(secret);
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(
        mode,
        new SecretKeySpec(derivation.doFinal(header), "AES"),
        new GCMParameterSpec(TAG_BITS, header, 1, NONCE_BYTES));
    return cipher;
  }
}

package io.brine.bus;

import io.brine.schemas.Order;
import io.brine.schemas.SignedOrder;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.math.ec.rfc8032.Ed25519;

/** Signs orders with Ed25519. BouncyCastle does so twenty times faster than JDK 17. */
public final class OrderSigner {
  public static final int SEED_BYTES = 32;

  private final AvroCodec codec;
  private final Ed25519PrivateKeyParameters key;
  private final byte[] publicKey;
  private final String keyId;

  /** Takes the private key as {@link #SEED_BYTES} random bytes. */
  public OrderSigner(AvroCodec codec, byte[] seed) {
    this.codec = codec;
    this.key = new Ed25519PrivateKeyParameters(seed);
    this.publicKey = key.generatePublicKey().getEncoded();
    this.keyId = HexFormat.of().formatHex(publicKey, 0, 4);
  }

  public SignedOrder sign(Order order) {
    byte[] bytes = codec.encode(order);
    byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
    key.sign(Ed25519.Algorithm.Ed25519, null, bytes, 0, bytes.length, signature, 0);
    return new SignedOrder(ByteBuffer.wrap(bytes), keyId, ByteBuffer.wrap(signature));
  }

  /** What an {@link OrderVerifier} needs: the public key in Base64, by its ID. */
  public Map<String, String> publicKeys() {
    return Map.of(keyId, Base64.getEncoder().encodeToString(publicKey));
  }
}

package io.brine.modules.ssh;

import io.brine.modules.api.InvocationException;
import io.brine.modules.fs.HashType;
import io.brine.sls.BrineException;
import java.util.Base64;
import java.util.HexFormat;

/** An SSH public key: its type and its Base64 text. */
record PublicKey(String type, String blob) {
  static final String TYPES = "(?:sk-)?(?:ssh|ecdsa|rsa)-[\\w@.-]+";

  /** Takes the short names of types too. */
  static PublicKey of(String type, String blob) {
    PublicKey key = new PublicKey(fullType(type), blob);
    if (!key.isValid()) {
      throw new BrineException("Invalid public ssh key, most likely has spaces or invalid syntax");
    }
    return key;
  }

  static String fullType(String type) {
    return switch (type) {
      case "r", "rsa" -> "ssh-rsa";
      case "d", "dsa", "dss" -> "ssh-dss";
      case "e", "ecdsa" -> "ecdsa-sha2-nistp256";
      case "ed25519" -> "ssh-ed25519";
      default -> {
        if (!type.matches(TYPES)) {
          throw new InvocationException("Incorrect encryption key type '" + type + "'.");
        }
        yield type;
      }
    };
  }

  boolean isValid() {
    return blob.length() % 4 == 0 && blob.matches("[A-Za-z0-9+/]+={0,2}");
  }

  /** In Salt's form: pairs of hex digits with colons between them. */
  String fingerprint(String hashType) {
    return HashType.named(hashType)
        .hash(Base64.getDecoder().decode(blob))
        .replaceAll("(..)(?!$)", "$1:");
  }

  /** Takes Salt's form, and the {@code SHA256:} form that OpenSSH prints. */
  boolean hasFingerprint(String wanted, String hashType) {
    if (!wanted.startsWith("SHA256:")) {
      return fingerprint(hashType).equalsIgnoreCase(wanted);
    }
    byte[] hash = HexFormat.ofDelimiter(":").parseHex(fingerprint("sha256"));
    return wanted.equals("SHA256:" + Base64.getEncoder().withoutPadding().encodeToString(hash));
  }
}

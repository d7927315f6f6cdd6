package io.brine.sls.jinja;

import io.brine.sls.BrineException;
import io.brine.sls.value.Bytes;
import io.brine.sls.value.Value;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Turns text into bytes and back. */
final class BytesMethods {
  static final Builtins TABLE = new Builtins();

  static {
    TABLE.text("decode(self, encoding, errors)", BytesMethods::decode);
    TABLE.text("hex(self)", call -> HexFormat.of().formatHex(Coerce.bytes(call.input())));
  }

  private BytesMethods() {}

  static Value encode(Call call) {
    try {
      ByteBuffer buffer =
          charset(call)
              .newEncoder()
              .onMalformedInput(onError(call))
              .onUnmappableCharacter(onError(call))
              .encode(CharBuffer.wrap(call.text()));
      byte[] bytes = new byte[buffer.remaining()];
      buffer.get(bytes);
      return new Bytes(bytes);
    } catch (CharacterCodingException e) {
      throw new BrineException("the text cannot be encoded as " + charset(call), e);
    }
  }

  private static String decode(Call call) {
    try {
      return charset(call)
          .newDecoder()
          .onMalformedInput(onError(call))
          .onUnmappableCharacter(onError(call))
          .decode(ByteBuffer.wrap(Coerce.bytes(call.input())))
          .toString();
    } catch (CharacterCodingException e) {
      throw new BrineException("the bytes are not valid " + charset(call), e);
    }
  }

  /** The text of the bytes, or null if they are not UTF-8. */
  static @Nullable String utf8(byte[] bytes) {
    String text = new String(bytes, StandardCharsets.UTF_8);
    return Arrays.equals(text.getBytes(StandardCharsets.UTF_8), bytes) ? text : null;
  }

  private static Charset charset(Call call) {
    String name = call.string("encoding", "utf-8");
    try {
      return Charset.forName(
          name.replace('_', '-').replace("latin-1", "latin1").replaceFirst("-(?=[lb]e$)", ""));
    } catch (IllegalArgumentException e) {
      throw new BrineException("unknown encoding: " + name, e);
    }
  }

  private static CodingErrorAction onError(Call call) {
    return switch (call.string("errors", "strict")) {
      case "strict" -> CodingErrorAction.REPORT;
      case "ignore" -> CodingErrorAction.IGNORE;
      case "replace" -> CodingErrorAction.REPLACE;
      default -> throw new BrineException("errors must be strict, ignore or replace");
    };
  }
}

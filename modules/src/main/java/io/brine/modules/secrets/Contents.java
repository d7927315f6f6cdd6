package io.brine.modules.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.brine.sls.value.Bytes;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** What a file or a message holds, as a value. */
public final class Contents {
  private Contents() {}

  /** Text if the bytes are UTF-8, and otherwise the bytes. */
  public static Value of(byte[] bytes) {
    try {
      return new Str(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString());
    } catch (CharacterCodingException e) {
      return new Bytes(bytes);
    }
  }
}

package io.brine.modules.python;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.brine.sls.BrineException;
import io.brine.sls.value.Bytes;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Json;
import io.brine.sls.value.None;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.util.Base64;

/**
 * The Java half of {@code brine/wire.py}: JSON, with tags for bytes, tuples and keys that are not
 * text.
 */
final class Wire {
  private static final String TAG = "$brine";
  private static final int MAX_DEPTH = 200;

  private Wire() {}

  static byte[] write(Dict message) {
    return (Json.write(encode(message, 0)) + "\n").getBytes(UTF_8);
  }

  static Dict read(String line) {
    return (Dict) decode(Json.parseDict(line));
  }

  private static Value encode(Value value, int depth) {
    if (depth > MAX_DEPTH) {
      throw new BrineException("Data for Python is nested more than " + MAX_DEPTH + " deep");
    }
    if (value instanceof Dict mapping) {
      return encodeMapping(mapping, depth + 1);
    }
    if (value instanceof Seq list) {
      Seq items = Seq.copyOf(list.items().stream().map(item -> encode(item, depth + 1)).toList());
      return list.isTuple() ? tagged("tuple", items) : items;
    }
    return value instanceof Bytes bytes
        ? tagged("bytes", Value.of(Base64.getEncoder().encodeToString(bytes.value())))
        : value;
  }

  private static Value encodeMapping(Dict mapping, int depth) {
    if (!mapping.has(TAG) && mapping.entries().keySet().stream().allMatch(Str.class::isInstance)) {
      Dict plain = new Dict();
      mapping.entries().forEach((key, item) -> plain.put(key, encode(item, depth)));
      return plain;
    }
    Seq pairs = new Seq();
    mapping
        .entries()
        .forEach((key, item) -> pairs.add(Seq.of(encode(key, depth), encode(item, depth))));
    return tagged("pairs", pairs);
  }

  private static Dict tagged(String tag, Value value) {
    return new Dict().put(TAG, tag).put("value", value);
  }

  private static Value decode(Value value) {
    if (value instanceof Seq list) {
      list.items().replaceAll(Wire::decode);
    } else if (value instanceof Dict mapping) {
      mapping.entries().replaceAll((key, item) -> decode(item));
      return mapping.has(TAG)
          ? untag(mapping.text(TAG, ""), mapping.get("value", None.NONE))
          : mapping;
    }
    return value;
  }

  private static Value untag(String tag, Value value) {
    if (!(value instanceof Seq items)) {
      return new Bytes(Base64.getDecoder().decode(value.toString()));
    }
    if (tag.equals("tuple")) {
      return Seq.tuple(items.items());
    }
    Dict mapping = new Dict();
    for (Value pair : items) {
      mapping.put(((Seq) pair).get(0), ((Seq) pair).get(1));
    }
    return mapping;
  }
}

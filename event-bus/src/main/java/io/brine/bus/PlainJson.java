package io.brine.bus;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/**
 * Avro data as a rule's author expects it: no wrappers around unions, decimals as numbers, and
 * other bytes in Base64. Avro's own JSON has the wrappers, and shows both kinds of bytes as
 * Latin-1.
 */
final class PlainJson {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  /** Far beyond any database's decimals. Printing a longer one could hold the reactor up. */
  private static final int MAX_DECIMAL_BYTES = 128;

  private PlainJson() {}

  static JsonNode of(Schema schema, @Nullable Object datum) {
    if (datum == null) {
      return NODES.nullNode();
    }
    return switch (schema.getType()) {
      case NULL -> NODES.nullNode();
      case BOOLEAN -> NODES.booleanNode((Boolean) datum);
      case INT, LONG -> NODES.numberNode(((Number) datum).longValue());
      case FLOAT -> NODES.numberNode((Float) datum);
      case DOUBLE -> NODES.numberNode((Double) datum);
      case STRING, ENUM -> NODES.textNode(datum.toString());
      case BYTES -> bytes(schema, AvroCodec.bytesOf((ByteBuffer) datum));
      case FIXED -> bytes(schema, ((GenericFixed) datum).bytes());
      case ARRAY -> array(schema.getElementType(), (Collection<?>) datum);
      case MAP -> map(schema.getValueType(), (Map<?, ?>) datum);
      case RECORD -> fields(schema, (GenericRecord) datum);
      case UNION -> of(schema.getTypes().get(GenericData.get().resolveUnion(schema, datum)), datum);
    };
  }

  private static JsonNode bytes(Schema schema, byte[] bytes) {
    if (schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
        && bytes.length > 0
        && bytes.length <= MAX_DECIMAL_BYTES) {
      return DecimalNode.valueOf(new BigDecimal(new BigInteger(bytes), decimal.getScale()));
    }
    return NODES.binaryNode(bytes);
  }

  private static JsonNode array(Schema itemSchema, Collection<?> items) {
    ArrayNode array = NODES.arrayNode();
    items.forEach(item -> array.add(of(itemSchema, item)));
    return array;
  }

  private static JsonNode map(Schema valueSchema, Map<?, ?> entries) {
    ObjectNode object = NODES.objectNode();
    entries.forEach((key, value) -> object.set(key.toString(), of(valueSchema, value)));
    return object;
  }

  private static JsonNode fields(Schema schema, GenericRecord record) {
    ObjectNode object = NODES.objectNode();
    for (Schema.Field field : schema.getFields()) {
      object.set(field.name(), of(field.schema(), record.get(field.pos())));
    }
    return object;
  }
}

package io.brine.modules.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.brine.sls.value.Bytes;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Int;
import io.brine.sls.value.None;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Converts between Salt's data and the Java types of {@link Exposed} methods. */
final class Conversions {
  private Conversions() {}

  static Function<Value, Object> to(Type type, String name) {
    if (type == Value.class) {
      return value -> value;
    } else if (type == String.class) {
      return value -> text(value, name);
    } else if (type == Path.class) {
      return value -> path(value, name);
    } else if (type == boolean.class || type == Boolean.class) {
      return Conversions::truth;
    } else if (type == int.class || type == Integer.class) {
      return value -> smallInteger(value, name);
    } else if (type == long.class || type == Long.class) {
      return value -> integer(value, name);
    } else if (type == double.class || type == Double.class) {
      return value -> number(value, name);
    } else if (type == Dict.class) {
      return value -> mapping(value, name);
    } else if (type == Seq.class) {
      return Conversions::list;
    } else if (type instanceof Class<?> choices && choices.isEnum()) {
      return value -> choice(value, name, choices);
    } else if (isListOf(type, Value.class)) {
      return value -> list(value).items();
    } else if (isListOf(type, String.class)) {
      return value -> list(value).items().stream().map(item -> text(item, name)).toList();
    }
    throw new IllegalStateException("The argument '" + name + "' has the unsupported type " + type);
  }

  private static boolean isListOf(Type type, Class<?> item) {
    return type instanceof ParameterizedType list
        && list.getRawType() == List.class
        && list.getActualTypeArguments()[0] == item;
  }

  private static String text(Value value, String name) {
    if (value instanceof Dict || value instanceof Seq || value.isNone()) {
      throw wrong(name, "text", value);
    }
    return value instanceof Bytes bytes ? new String(bytes.value(), UTF_8) : value.toString();
  }

  private static Path path(Value value, String name) {
    try {
      return Path.of(text(value, name));
    } catch (InvalidPathException e) {
      throw wrong(name, "a path", value);
    }
  }

  /** A quoted "False" is what a template leaves behind, and nobody means it as true. */
  private static boolean truth(Value value) {
    return value.truthy() && !(value instanceof Str text && text.value().equalsIgnoreCase("false"));
  }

  private static int smallInteger(Value value, String name) {
    long number = integer(value, name);
    if (number != (int) number) {
      throw wrong(name, "a 32-bit integer", value);
    }
    return (int) number;
  }

  private static long integer(Value value, String name) {
    if (value instanceof Int number) {
      return number.value();
    }
    try {
      return new BigDecimal(value.toString().strip()).longValueExact();
    } catch (NumberFormatException | ArithmeticException e) {
      throw wrong(name, "an integer", value);
    }
  }

  private static double number(Value value, String name) {
    try {
      return new BigDecimal(value.toString().strip()).doubleValue();
    } catch (NumberFormatException e) {
      throw wrong(name, "a number", value);
    }
  }

  private static Dict mapping(Value value, String name) {
    if (value instanceof Dict mapping) {
      return mapping;
    }
    throw wrong(name, "a dictionary", value);
  }

  private static Seq list(Value value) {
    if (value instanceof Seq list) {
      return list;
    }
    return value.isNone() ? new Seq() : Seq.of(value);
  }

  private static Object choice(Value value, String name, Class<?> choices) {
    List<String> names = new ArrayList<>();
    for (Object choice : choices.getEnumConstants()) {
      String word = ((Enum<?>) choice).name().toLowerCase(Locale.ROOT);
      if (word.equalsIgnoreCase(value.toString().replace('-', '_'))) {
        return choice;
      }
      names.add(word);
    }
    throw wrong(name, "one of " + String.join(", ", names), value);
  }

  private static InvocationException wrong(String name, String wanted, Value value) {
    // A collection may hold secrets, so it is not quoted.
    String found =
        value instanceof Dict || value instanceof Seq ? "a " + value.typeName() : value.repr();
    return new InvocationException(
        "The argument '" + name + "' must be " + wanted + ", not " + found);
  }

  static Value toValue(@Nullable Object result) {
    if (result == null) {
      return None.NONE;
    } else if (result instanceof Value value) {
      return value;
    } else if (result instanceof StateResult state) {
      return state.toDict();
    } else if (result instanceof String || result instanceof Path) {
      return new Str(result.toString());
    } else if (result instanceof Boolean truth) {
      return Value.of(truth.booleanValue());
    } else if (result instanceof Integer || result instanceof Long) {
      return Value.of(((Number) result).longValue());
    } else if (result instanceof Double number) {
      return Value.of(number.doubleValue());
    } else if (result instanceof byte[] bytes) {
      return new Bytes(bytes);
    } else if (result instanceof Optional<?> optional) {
      return toValue(optional.orElse(null));
    } else if (result instanceof Collection<?> items) {
      return Seq.copyOf(items.stream().map(Conversions::toValue).toList());
    } else if (result instanceof Map<?, ?> map) {
      Dict mapping = new Dict();
      map.forEach((key, value) -> mapping.put(toValue(key), toValue(value)));
      return mapping;
    }
    throw new IllegalStateException("A function cannot return a " + result.getClass().getName());
  }
}

package io.brine.sls.python;

import io.brine.sls.value.Dict;
import io.brine.sls.value.Ordering;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

/** Python's {@code pprint}: sorted keys, and one item a line where 80 columns are too few. */
public final class PrettyPrinter {
  private static final int WIDTH = 80;

  private PrettyPrinter() {}

  public static String print(Value value) {
    return print(sorted(value), 0, 0);
  }

  private static Value sorted(Value value) {
    if (value instanceof Dict dict) {
      Dict sorted = new Dict();
      Ordering.sortedByKey(dict)
          .forEach(entry -> sorted.put(entry.getKey(), sorted(entry.getValue())));
      return sorted;
    }
    if (value instanceof Seq list) {
      List<Value> items = list.items().stream().map(PrettyPrinter::sorted).toList();
      return list.isTuple() ? Seq.tuple(items) : Seq.copyOf(items);
    }
    return value;
  }

  /** The closing brackets that follow on the same line take up {@code trailing} columns. */
  private static String print(Value value, int column, int trailing) {
    String line = value.repr();
    if (line.length() <= WIDTH - column - trailing
        || !(value instanceof Dict || value instanceof Seq)) {
      return line;
    }
    String closing = line.endsWith(",)") ? ",)" : line.substring(line.length() - 1);
    StringJoiner out =
        new StringJoiner(",\n" + " ".repeat(column + 1), line.substring(0, 1), closing);
    List<Value> items =
        value instanceof Seq list ? list.items() : List.copyOf(((Dict) value).entries().keySet());
    for (int i = 0; i < items.size(); i++) {
      Value item = items.get(i);
      String label = value instanceof Dict ? item.repr() + ": " : "";
      Value shown = value instanceof Dict dict ? Objects.requireNonNull(dict.get(item)) : item;
      out.add(
          label
              + print(
                  shown,
                  column + 1 + label.length(),
                  i == items.size() - 1 ? trailing + closing.length() : 1));
    }
    return out.toString();
  }
}

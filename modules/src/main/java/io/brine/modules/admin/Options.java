package io.brine.modules.admin;

import io.brine.modules.process.Command;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The words of a command line, to which an option is added only if it is wanted. */
public final class Options {
  private final List<String> words;

  public Options(String... first) {
    words = new ArrayList<>(List.of(first));
  }

  public Options flag(boolean wanted, String... flag) {
    return wanted ? add(List.of(flag)) : this;
  }

  public Options value(String option, @Nullable Object value) {
    return value == null ? this : add(List.of(option, value.toString()));
  }

  public Options add(Collection<String> more) {
    words.addAll(more);
    return this;
  }

  public Options operands(Collection<String> names) {
    return add(names.stream().map(Tools::operand).toList());
  }

  public Options operand(String name) {
    return operands(List.of(name));
  }

  public Command command() {
    return Command.of(words);
  }
}

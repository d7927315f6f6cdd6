package io.brine.sls.target;

import io.brine.sls.BrineException;
import io.brine.sls.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The ways to choose minions. {@code toString()} is Salt's {@code tgt_type}. */
public enum TargetType {
  GLOB,
  LIST,
  PCRE,
  GRAIN,
  GRAIN_PCRE,
  PILLAR,
  PILLAR_PCRE,
  PILLAR_EXACT,
  IPCIDR,
  COMPOUND,
  /** A compound expression whose pillar terms match exactly. */
  COMPOUND_PILLAR_EXACT,
  NODEGROUP;

  public static TargetType named(String name) {
    List<String> names = new ArrayList<>();
    for (TargetType type : values()) {
      if (type.toString().equals(name)) {
        return type;
      }
      names.add(type.toString());
    }
    throw new BrineException(
        "The target type '" + name + "' is not supported." + Suggestions.didYouMean(name, names));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}

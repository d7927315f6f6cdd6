package io.brine.sls.compile;

import io.brine.sls.python.Glob;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What {@code exclude} removes: IDs, and SLS files by glob. */
final class Exclusions {
  private final Set<String> ids = new HashSet<>();
  private final List<Glob> slsPatterns = new ArrayList<>();
  private final Map<String, Boolean> verdictBySls = new HashMap<>();

  Exclusions(Seq items) {
    for (Value item : items) {
      if (!(item instanceof Dict typed)) {
        slsPatterns.add(Glob.of(item.toString()));
      } else if (typed.has("sls")) {
        slsPatterns.add(Glob.of(typed.text("sls", "")));
      } else if (typed.has("id")) {
        ids.add(typed.text("id", ""));
      }
    }
  }

  boolean covers(Declaration declaration) {
    return ids.contains(declaration.id()) || coversSls(declaration.sls());
  }

  boolean coversSls(String sls) {
    return !sls.isEmpty()
        && verdictBySls.computeIfAbsent(
            sls, name -> slsPatterns.stream().anyMatch(pattern -> pattern.matches(name)));
  }
}

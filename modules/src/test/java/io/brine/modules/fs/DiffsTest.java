package io.brine.modules.fs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class DiffsTest {
  @Property(tries = 300, seed = "8")
  void aDiffTurnsTheOldLinesIntoTheNew(
      @ForAll @Size(max = 30) List<@IntRange(max = 5) Integer> old,
      @ForAll @Size(max = 30) List<@IntRange(max = 5) Integer> fresh) {
    List<String> before = old.stream().map(line -> line + "\n").toList();
    List<String> after = fresh.stream().map(line -> line + "\n").toList();

    assertThat(patched(before, Diffs.unified(before, after, "", ""))).isEqualTo(after);
  }

  @Test
  void aLongFileWithOneChangeHasOneShortHunk() {
    String before =
        IntStream.range(0, 100_000).mapToObj(line -> line + "\n").collect(Collectors.joining());

    assertThat(Diffs.between(before, before + "end\n"))
        .isEqualTo("--- \n+++ \n@@ -99998,3 +99998,4 @@\n 99997\n 99998\n 99999\n+end\n");
  }

  private static List<String> patched(List<String> before, List<String> diff) {
    List<String> result = new ArrayList<>();
    int used = 0;
    for (String piece : diff.stream().skip(2).toList()) {
      if (piece.startsWith("@@")) {
        int start = Math.max(0, Integer.parseInt(piece.split("[-, ]+", -1)[1]) - 1);
        result.addAll(before.subList(used, start));
        used = start;
        continue;
      }
      if (!piece.startsWith("+")) {
        assertThat(before.get(used++)).isEqualTo(piece.substring(1));
      }
      if (!piece.startsWith("-")) {
        result.add(piece.substring(1));
      }
    }
    result.addAll(before.subList(used, before.size()));
    return result;
  }
}

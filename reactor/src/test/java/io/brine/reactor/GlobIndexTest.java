package io.brine.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.sls.python.Glob;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class GlobIndexTest {
  @Property(tries = 1000, seed = "1")
  void findsWhatAScanFinds(
      @ForAll @Size(max = 20)
          List<@Chars({'a', 'b', '*', '?', '[', ']', '!'}) @StringLength(max = 6) String> globs,
      @ForAll @Chars({'a', 'b', '[', ']'}) @StringLength(max = 5) String text) {
    List<Integer> scanned =
        IntStream.range(0, globs.size())
            .filter(at -> Glob.matches(globs.get(at), text))
            .boxed()
            .toList();
    assertThat(new GlobIndex(globs).candidates(text))
        .filteredOn(at -> !globs.get(at).contains("[") || scanned.contains(at))
        .isEqualTo(scanned);
  }

  @Test
  void singlesOneOutOfManyThatStartAlike() {
    List<String> globs =
        IntStream.range(0, 10_000).mapToObj(n -> "salt/beacon/*/service" + n + "/*").toList();
    assertThat(new GlobIndex(globs).candidates("salt/beacon/web1/service77/down"))
        .containsExactly(77);
  }
}

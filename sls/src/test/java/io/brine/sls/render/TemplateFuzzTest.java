package io.brine.sls.render;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.sls.SourceException;
import io.brine.sls.value.Dict;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Damages working templates at random. Each must give text, or a fault with a line. */
class TemplateFuzzTest {
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 4_000);
  private static final Pattern TOKEN = Pattern.compile("(?s)'[^']{0,20}'|\\w+|\\{[{%#]|[}%#]}|.");
  private static final List<String> AWKWARD =
      List.of(
          "-1",
          "0",
          "1000",
          "2 ** 64",
          "-(2 ** 64)",
          "1e400",
          "none",
          "''",
          "[]",
          "{}",
          "nope",
          "d",
          "'🙂'",
          "'\\'",
          "\n",
          "\0");

  @Test
  void anyInputGivesTextOrAPlacedFault() throws IOException {
    List<Dict> recorded = Templates.recorded();
    List<List<String>> seeds =
        recorded.stream()
            .skip(1)
            .map(
                example ->
                    TOKEN
                        .matcher(example.text("template", ""))
                        .results()
                        .map(MatchResult::group)
                        .toList())
            .toList();
    Renderer plain =
        Templates.renderer(recorded.get(0).dict("files"), new Dict())
            .withBudget(Duration.ofMillis(50));
    Random random = new Random(Long.getLong("fuzz.seed", 1));
    Map<String, String> crashes = new TreeMap<>();
    int rendered = 0;
    for (int round = 0; round < ROUNDS; round++) {
      String text = damaged(seeds, random);
      try {
        (round % 4 == 0 ? plain.withGuardedOutput() : plain)
            .renderText(
                Template.of("base", "t", text), recorded.get(0).dict("variables").deepCopy());
        rendered++;
      } catch (SourceException e) {
        assertThat(e.line()).as("%s", text).isPositive();
      } catch (RuntimeException e) {
        crashes.putIfAbsent(e.getClass() + " at " + origin(e), text);
      }
    }
    assertThat(crashes).isEmpty();
    assertThat(rendered).isGreaterThan(ROUNDS / 20);
  }

  private static String origin(RuntimeException e) {
    return Arrays.stream(e.getStackTrace())
        .map(Object::toString)
        .filter(frame -> frame.contains("io.brine"))
        .findFirst()
        .orElse("");
  }

  private static String damaged(List<List<String>> seeds, Random random) {
    List<String> tokens = new ArrayList<>(pick(seeds, random));
    for (int changes = 1 + random.nextInt(2); changes > 0; changes--) {
      int at = random.nextInt(tokens.size());
      switch (random.nextInt(6)) {
        case 0 -> tokens.set(at, "");
        case 1 -> tokens.add(at, pick(pick(seeds, random), random));
        case 2 -> tokens.subList(at + 1, tokens.size()).clear();
        default -> replaceNextLiteral(tokens, at, pick(AWKWARD, random));
      }
    }
    return String.join("", tokens);
  }

  private static void replaceNextLiteral(List<String> tokens, int from, String replacement) {
    IntStream.range(from, tokens.size())
        .filter(i -> tokens.get(i).matches("'.*'|\\d+|l|d"))
        .findFirst()
        .ifPresent(i -> tokens.set(i, replacement));
  }

  private static <T> T pick(List<T> items, Random random) {
    return items.get(random.nextInt(items.size()));
  }
}

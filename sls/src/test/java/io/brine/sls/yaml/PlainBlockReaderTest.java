package io.brine.sls.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.sls.LineMap;
import io.brine.sls.value.Value;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PlainBlockReaderTest {
  private static final List<String> SCALARS =
      List.of(
          "a",
          "b",
          "c d",
          "é",
          "0644",
          "1.5",
          "yes",
          "~",
          "'q'",
          "\"q: #\"",
          "''",
          "x:y",
          "a#b",
          "a # c",
          "[]",
          "{}",
          "12:30",
          "/p/a",
          "a - b",
          "a, [b]",
          "a  ");
  private static final List<String> ODD =
      List.of(
          "'it''s'",
          "\"a\\n\"",
          "-x",
          "-",
          "?",
          "*x",
          "&x",
          "|",
          ">",
          "<<",
          "=",
          "---",
          "...",
          "[a]",
          "a:",
          ":",
          " ",
          "#",
          "'a' ",
          "'a'#",
          "'",
          "\t",
          "\n",
          "%",
          "");

  @Test
  void agreesWithSnakeYamlWheneverItAnswers() {
    Random random = new Random(1);
    int answered = 0;
    for (int i = 0; i < 30_000; i++) {
      StringBuilder text = new StringBuilder();
      block(random, text, 0, 0);
      KeyLines fastLines = new KeyLines(0, 1);
      Value fast = PlainBlockReader.read(text.toString(), fastLines);
      if (fast != null) {
        answered++;
        KeyLines lines = new KeyLines(0, 1);
        Value expected =
            new EventReader(text.toString(), LineMap.of("f", text.toString())).document(lines);
        assertThat(fast.repr()).as("%s", text).isEqualTo(expected.repr());
        assertThat(fastLines.find("a")).as("%s", text).isEqualTo(lines.find("a"));
      }
    }
    assertThat(answered).isBetween(5_000, 25_000);
  }

  private static void block(Random random, StringBuilder out, int indent, int depth) {
    boolean list = random.nextBoolean();
    for (int entries = 1 + random.nextInt(3); entries > 0; entries--) {
      int slip = random.nextInt(15) == 0 ? random.nextInt(5) - 2 : 0;
      out.append(" ".repeat(Math.max(0, indent + slip)))
          .append(list ? "- ".repeat(1 + random.nextInt(12) / 11) : "");
      if (!list || random.nextBoolean()) {
        out.append(scalar(random)).append(':');
      }
      if (depth < 3 && random.nextInt(3) == 0) {
        block(random, out.append('\n'), indent + random.nextInt(5), depth + 1);
      } else {
        out.append(' ')
            .append(scalar(random))
            .append(random.nextInt(9) == 0 ? "\n\n  # note\n" : "\n");
      }
    }
  }

  private static String scalar(Random random) {
    String usual = SCALARS.get(random.nextInt(SCALARS.size()));
    String odd = ODD.get(random.nextInt(ODD.size()));
    return switch (random.nextInt(40)) {
      case 0 -> odd;
      case 1 -> usual + odd;
      case 2 -> odd + " " + usual;
      default -> usual;
    };
  }
}

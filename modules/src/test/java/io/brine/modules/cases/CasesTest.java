package io.brine.modules.cases;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.sls.value.Dict;
import io.brine.sls.value.Json;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.TimeZone;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Runs the cases that were recorded from Salt. Their README has the format. */
class CasesTest {
  private static final Path CASES =
      Path.of(System.getProperty("cases.dir", "src/test/resources/cases"));

  @TestFactory
  Stream<DynamicTest> behavesAsSaltDoes(@TempDir Path scratch) throws IOException {
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    Predicate<String> picked = Pattern.compile(System.getProperty("cases", "")).asPredicate();
    try (Stream<Path> files = Files.walk(CASES)) {
      List<String> names =
          files
              .map(file -> CASES.relativize(file).toString())
              .filter(name -> name.endsWith(".case"))
              .filter(picked)
              .sorted()
              .toList();
      assertThat(names).isNotEmpty();
      return names.stream().map(name -> DynamicTest.dynamicTest(name, () -> run(name, scratch)));
    }
  }

  private static void run(String name, Path scratch) throws IOException {
    CaseFile file =
        new CaseFile(CASES.resolve(name), Files.createTempDirectory(scratch, "case").toRealPath());
    file.setUp();
    List<String> problems = new ArrayList<>();
    Iterator<Value> expectations = file.expectations().iterator();
    Dict before = file.snapshot();
    for (Step step : file.steps()) {
      Dict seen = step.observe(file, problems);
      Dict after = file.snapshot();
      seen.put("run", step.line())
          .put("files", after.equals(before) ? new Str("unchanged") : after);
      before = after;
      compare("[" + step.line() + "] ", expectations.next(), seen, problems);
    }
    if (!problems.isEmpty()) {
      AssertionError failure =
          new AssertionError(
              name
                  + "\n  "
                  + String.join("\n  ", problems.subList(0, Math.min(4, problems.size()))));
      failure.setStackTrace(new StackTraceElement[0]);
      throw failure;
    }
  }

  private static void compare(String where, Value wanted, Value seen, List<String> problems) {
    if (wanted instanceof Dict want && seen instanceof Dict got) {
      for (String key : want.copy().putAll(got).keys()) {
        compare(
            where + "." + key,
            want.get(key, new Str("<absent>")),
            got.get(key, new Str("<absent>")),
            problems);
      }
    } else if (wanted instanceof Seq want && seen instanceof Seq got && want.size() == got.size()) {
      for (int i = 0; i < want.size(); i++) {
        String label = want.get(i) instanceof Dict state ? state.text("key", "" + i) : "" + i;
        compare(where + "[" + label + "]", want.get(i), got.get(i), problems);
      }
    } else if (!wanted.equals(seen)) {
      String want = Json.write(wanted);
      String got = Json.write(seen);
      int start = Math.max(0, Arrays.mismatch(want.toCharArray(), got.toCharArray()) - 40);
      problems.add(
          where + "\n    want " + excerpt(want, start) + "\n    got  " + excerpt(got, start));
    }
  }

  private static String excerpt(String text, int start) {
    return text.substring(start, Math.min(text.length(), start + 200));
  }
}

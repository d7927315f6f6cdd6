package io.brine.reactor;

import io.brine.schemas.Cause;
import io.brine.schemas.Event;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** One rule file that echoes, and a {@link Bench} that each test starts with its own config. */
abstract class ReactorFixture {
  static final String PLAIN = "reactor: [{'go/*': DIR/echo.sls}]\n";

  @TempDir Path directory;
  Bench bench;

  @BeforeEach
  void writeRule() {
    rule("echo.sls", echo("{{ data.n }}"));
  }

  @AfterEach
  void stop() {
    if (bench != null) {
      bench.close();
    }
  }

  void start(String masterFile) {
    bench = new Bench(directory, masterFile);
  }

  void rule(String name, String text) {
    Bench.write(directory.resolve(name), text);
  }

  static String echo(String text) {
    return "echo:\n  local.test.echo:\n    - tgt: web1\n    - arg: ['" + text + "']\n";
  }

  static Event event(String tag, int number, long time, int depth) {
    return new Event(
        "id" + number,
        tag,
        "{\"host\": \"a\", \"n\": " + number + "}",
        time,
        "",
        false,
        cause(depth));
  }

  static Cause cause(int depth) {
    return Cause.newBuilder().setDepth(depth).build();
  }
}

package io.brine.modules.ini;

import static org.assertj.core.api.Assertions.assertThat;

import io.brine.modules.file.Workbench;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The edits in which Salt loses data or never settles, so that no case could be recorded. */
class IniStatesTest {
  private static final String PRESENT = "ini.options_present";
  private Workbench bench;

  @BeforeEach
  void setUp(@TempDir Path directory) throws IOException {
    bench = new Workbench(directory);
  }

  @Test
  void repeatedKeysStay() throws IOException {
    bench.write("f", "[PHP]\nextension = a\nextension = b\n");

    bench.converge(PRESENT, "name: $W/f, sections: {PHP: {limit: 1}}");

    assertThat(bench.read("f")).isEqualTo("[PHP]\nextension = a\nextension = b\nlimit = 1\n");
  }

  @Test
  void aFlagAmongIndentedOptionsStaysAFlag() throws IOException {
    bench.write("f", "[mysqld]\n  port = 1\n  skip-networking\n  user = m\n");

    bench.converge(PRESENT, "name: $W/f, sections: {mysqld: {port: 2}}");

    assertThat(bench.read("f")).isEqualTo("[mysqld]\nport = 2\nskip-networking\nuser = m\n");
  }

  @Test
  void anIndentedOptionAfterAGapIsNoPartOfAOneLineValue() throws IOException {
    bench.write("f", "[s]\na = 1\n\n  b = 2\n");

    bench.converge(PRESENT, "name: $W/f, sections: {s: {a: 3}}");

    assertThat(bench.read("f")).isEqualTo("[s]\na = 3\n\nb = 2\n");
  }

  @Test
  void valuesWithLineBreaksSettle() throws IOException {
    bench.converge(
        PRESENT, "name: $W/f, sections: {s: {a: \"x\\n\", b: \"x\\n\\ny=1\", c: \"\\nz\"}}");

    assertThat(bench.read("f")).isEqualTo("[s]\na = x\nb = x\n  y=1\nc = \n  z\n");
  }
}

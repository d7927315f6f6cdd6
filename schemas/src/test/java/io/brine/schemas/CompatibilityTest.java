package io.brine.schemas;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.SchemaCompatibility;
import org.apache.avro.specific.SpecificData;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Masters and minions of different versions read each other's records. Each release keeps its
 * schemas in {@code src/test/released}; {@code -Dschemas.release=VERSION} writes that file.
 */
class CompatibilityTest {
  private static final Path RELEASED = Path.of("src/test/released");

  @BeforeAll
  static void keepARelease() throws Exception {
    String version = System.getProperty("schemas.release");
    if (version != null) {
      List<Schema> records = new ArrayList<>();
      for (Path file : filesOf(Path.of("src/main/avro"))) {
        String idl = Files.readString(file);
        for (String name : declared("record", idl)) {
          records.add(current(declared("namespace", idl).get(0) + "." + name));
        }
      }
      Files.createDirectories(RELEASED);
      Files.writeString(RELEASED.resolve(version + ".avsc"), Schema.createUnion(records) + "\n");
    }
  }

  @Test
  void everyReleasedRecordIsCompatibleBothWays() throws Exception {
    assertThat(filesOf(RELEASED)).isNotEmpty();
    for (Path release : filesOf(RELEASED)) {
      for (Schema old : new Schema.Parser().parse(release.toFile()).getTypes()) {
        assertThat(conflicts(old, current(old.getFullName())))
            .as("%s of %s", old.getName(), release)
            .isEmpty();
      }
    }
  }

  @Test
  void aFieldWithoutADefaultCanNeitherComeNorGo() {
    Schema without = SchemaBuilder.record("A").fields().endRecord();
    Schema with = SchemaBuilder.record("A").fields().requiredInt("n").endRecord();
    assertThat(conflicts(without, with)).isNotEmpty();
    assertThat(conflicts(with, without)).isNotEmpty();
  }

  private static List<String> conflicts(Schema one, Schema other) {
    return Stream.of(
            SchemaCompatibility.checkReaderWriterCompatibility(one, other),
            SchemaCompatibility.checkReaderWriterCompatibility(other, one))
        .flatMap(pair -> pair.getResult().getIncompatibilities().stream())
        .map(
            conflict ->
                conflict.getType() + " at " + conflict.getLocation() + ": " + conflict.getMessage())
        .toList();
  }

  private static List<String> declared(String keyword, String idl) {
    return Pattern.compile("(?m)^" + keyword + " ([\\w.]+)")
        .matcher(idl)
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  private static Schema current(String name) throws ClassNotFoundException {
    return SpecificData.get().getSchema(Class.forName(name));
  }

  private static List<Path> filesOf(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.sorted().toList();
    }
  }
}

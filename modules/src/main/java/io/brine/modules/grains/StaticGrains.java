package io.brine.modules.grains;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.brine.modules.api.JobContext;
import io.brine.modules.fs.AtomicFile;
import io.brine.modules.fs.PathLock;
import io.brine.sls.SourceException;
import io.brine.sls.files.SourceText;
import io.brine.sls.value.Arguments;
import io.brine.sls.value.Dict;
import io.brine.sls.value.None;
import io.brine.sls.value.Value;
import io.brine.sls.yaml.Yaml;
import io.brine.sls.yaml.YamlWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The {@code grains} file beside the config, which {@code grains.setval} and its kin write. */
final class StaticGrains {
  private StaticGrains() {}

  static Dict read(Path file) {
    if (!Files.isRegularFile(file)) {
      return new Dict();
    }
    Value grains = Yaml.load(SourceText.read(file, file.toString()), file.toString());
    if (grains instanceof Dict mapping) {
      return mapping;
    }
    if (grains.isNone()) {
      return new Dict();
    }
    throw new SourceException(file.toString(), 1, "a grains file must hold 'key: value' lines");
  }

  /** Stores top-level grains, and tells the host. If destructive, None removes a grain. */
  static void write(JobContext job, Dict changes, boolean destructive, boolean refreshPillar)
      throws IOException {
    Path file = Path.of(job.opts().text("conf_file", "")).resolveSibling("grains");
    try (PathLock lock = PathLock.acquire(file)) {
      Dict stored = read(file);
      apply(stored, changes, destructive);
      AtomicFile.write(file, YamlWriter.BLOCK.write(stored).getBytes(UTF_8));
    }
    job.host().refreshGrains();
    if (job.host().functions().find("saltutil.refresh_grains").isPresent()) {
      job.call(
          "saltutil.refresh_grains",
          Arguments.of().with("refresh_pillar", Value.of(refreshPillar)));
    }
    apply(job.grains(), changes.deepCopy(), destructive);
  }

  private static void apply(Dict grains, Dict changes, boolean destructive) {
    grains.putAll(changes);
    if (destructive) {
      changes.entries().forEach((key, value) -> grains.entries().remove(key, None.NONE));
    }
  }
}

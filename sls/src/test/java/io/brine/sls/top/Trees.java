package io.brine.sls.top;

import io.brine.sls.files.FileRoots;
import io.brine.sls.render.Functions;
import io.brine.sls.render.Renderer;
import io.brine.sls.value.Dict;
import io.brine.sls.yaml.Yaml;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Small trees for tests. */
public final class Trees {
  private Trees() {}

  /**
   * In the text, a line such as {@code -- base/web/init.sls} starts a file; its first directory is
   * the environment.
   */
  public static SlsTree write(Path directory, String text) {
    Map<String, List<Path>> roots = new LinkedHashMap<>();
    for (String section : text.substring("-- ".length()).split("(?m)^-- ", -1)) {
      String[] nameAndBody = section.split("\n", 2);
      String saltenv = nameAndBody[0].substring(0, nameAndBody[0].indexOf('/'));
      roots.put(saltenv, List.of(directory.resolve(saltenv)));
      try {
        Path file = directory.resolve(nameAndBody[0]);
        Files.createDirectories(file.getParent());
        Files.writeString(file, nameAndBody[1]);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    FileRoots files = new FileRoots(roots);
    return new SlsTree(files, new Renderer(files, Functions.NONE, new Dict()), new Dict());
  }

  public static Dict dict(String yaml) {
    return (Dict) Yaml.load(yaml, "test");
  }
}

package io.brine.sls.render;

import io.brine.sls.value.Dict;
import io.brine.sls.value.Json;
import io.brine.sls.value.Value;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/** Renders test templates from files in memory. */
final class Templates {
  private Templates() {}

  static Renderer renderer(Dict files, Dict opts) {
    return new Renderer(
        (saltenv, path) -> Optional.ofNullable(files.get(path)).map(Value::toString),
        Functions.NONE,
        opts);
  }

  static Renderer renderer() {
    return renderer(new Dict(), new Dict());
  }

  static Template sls(String text) {
    return new Template("base", "web/init.sls", "web", text);
  }

  static String render(String text) {
    return renderer().renderText(sls(text), new Dict());
  }

  /** The first line holds the files and variables; each other one a template and Salt's output. */
  static List<Dict> recorded() throws IOException {
    try (InputStream in = Templates.class.getResourceAsStream("recorded.jsonl")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .map(Json::parseDict)
          .toList();
    }
  }
}

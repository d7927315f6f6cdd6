package com.example.motd;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.brine.modules.api.Default;
import io.brine.modules.api.Exposed;
import io.brine.modules.api.Extension;
import io.brine.modules.api.JobContext;
import io.brine.modules.api.StateResult;
import io.brine.modules.fs.AtomicFile;
import io.brine.sls.value.Dict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A function that reads the message of the day, and a state that sets it. */
public final class Motd implements Extension {
  @Exposed(name = "motd.get", doc = "The message of the day.")
  public static String get(@Default("/etc/motd") Path path) throws IOException {
    return Files.exists(path) ? Files.readString(path).strip() : "";
  }

  @Exposed(name = "motd.present", doc = "Makes `name` the message of the day.")
  public static StateResult present(
      JobContext job, String name, @Default("/etc/motd") Path path, boolean showHost)
      throws IOException {
    String wanted = showHost ? job.host().id() + ": " + name.strip() : name.strip();
    String current = get(path);
    if (current.equals(wanted)) {
      return StateResult.unchanged("The message is already set");
    }
    Dict changes = new Dict().put("old", current).put("new", wanted);
    if (job.test()) {
      return StateResult.wouldChange("The message would be set", changes);
    }
    AtomicFile.write(path, (wanted + "\n").getBytes(UTF_8));
    return StateResult.changed("The message was set", changes);
  }
}

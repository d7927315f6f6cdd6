package io.brine.modules.service;

import io.brine.modules.admin.ConfigLines;
import io.brine.modules.admin.Tools;
import io.brine.modules.api.InvocationException;
import io.brine.modules.process.Command;
import io.brine.sls.BrineException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Services with scripts in {@code init.d}, enabled through update-rc.d or chkconfig. */
record SysV(Tools tools, Path etc) implements ServiceManager {
  @Override
  public boolean exists(String name) {
    return Files.isExecutable(script(name));
  }

  @Override
  public boolean isRunning(String name) {
    return exists(name) && tools.succeeds(script(name).toString(), "status");
  }

  @Override
  public boolean isEnabled(String name) {
    return Stream.of("rcS.d", "rc2.d", "rc3.d", "rc5.d")
        .flatMap(level -> names(etc.resolve(level)).stream())
        .anyMatch(link -> link.matches("S\\d\\d" + Pattern.quote(name)));
  }

  @Override
  public void control(String name, String action, boolean wait) {
    tools.run(Command.of(script(name).toString(), action).cwd(Path.of("/")));
  }

  @Override
  public void setEnabled(String name, boolean enabled) {
    if (Files.exists(etc.resolve("debian_version"))) {
      tools.run("update-rc.d", Tools.operand(name), "defaults");
      tools.run("update-rc.d", name, enabled ? "enable" : "disable");
    } else {
      tools.run("chkconfig", Tools.operand(name), enabled ? "on" : "off");
    }
  }

  @Override
  public List<String> all() {
    return names(etc.resolve("init.d")).stream().filter(this::exists).toList();
  }

  private Path script(String name) {
    if (name.contains("/")) {
      throw new InvocationException("'" + name + "' is not the name of a service");
    }
    return etc.resolve("init.d").resolve(Tools.operand(name).replaceFirst("\\.service$", ""));
  }

  private static List<String> names(Path directory) {
    try {
      return ConfigLines.filesIn(directory, "").stream()
          .map(file -> String.valueOf(file.getFileName()))
          .toList();
    } catch (IOException unread) {
      throw new BrineException("Cannot list " + directory + ": " + unread.getMessage(), unread);
    }
  }
}

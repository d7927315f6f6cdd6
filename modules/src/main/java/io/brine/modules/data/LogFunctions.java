package io.brine.modules.data;

import io.brine.modules.api.Exposed;
import io.brine.sls.value.Value;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The execution functions of {@code log}, which let a template write to the log. */
final class LogFunctions {
  private LogFunctions() {}

  private static Logger log() {
    return LoggerFactory.getLogger(LogFunctions.class);
  }

  @Exposed(name = "log.debug", doc = "Logs a message at the level debug.")
  static boolean debug(Value message) {
    log().debug("{}", message);
    return true;
  }

  @Exposed(name = "log.info", doc = "Logs a message at the level info.")
  static boolean info(Value message) {
    log().info("{}", message);
    return true;
  }

  @Exposed(name = "log.warning", doc = "Logs a message at the level warning.")
  static boolean warning(Value message) {
    log().warn("{}", message);
    return true;
  }

  @Exposed(
      name = "log.error",
      aliases = {"log.critical", "log.exception"},
      doc = "Logs a message at the level error.")
  static boolean error(Value message) {
    log().error("{}", message);
    return true;
  }
}

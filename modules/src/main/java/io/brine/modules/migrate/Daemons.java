package io.brine.modules.migrate;

import io.brine.modules.api.FunctionSource;
import io.brine.sls.config.Config;
import java.util.List;

/**
 * What only the modules above this one know about a master and a minion. Found through {@code
 * ServiceLoader}.
 */
public interface Daemons {
  /**
   * Reads a config as the daemon of that role would, and starts nothing.
   *
   * @return the keys that it would not use
   * @throws io.brine.sls.BrineException for a value that would stop it
   */
  List<String> unusedKeys(String role, Config config);

  /**
   * The functions and states that a minion has beyond those of any host. They are not to be called.
   */
  FunctionSource agentFunctions();
}

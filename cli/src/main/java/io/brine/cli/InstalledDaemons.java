package io.brine.cli;

import io.brine.master.Master;
import io.brine.minion.Minion;
import io.brine.minion.functions.AgentFunctions;
import io.brine.modules.api.FunctionSource;
import io.brine.modules.migrate.Daemons;
import io.brine.sls.BrineException;
import io.brine.sls.config.Config;
import java.util.ArrayList;
import java.util.List;

/** Tells {@code migrate.check} what the daemons of this installation read and offer. */
public final class InstalledDaemons implements Daemons {
  /** What {@link DaemonCommand} reads before it starts either. */
  private static final List<String> OWN_KEYS =
      List.of(
          "log_level",
          "log_level_logfile",
          "log_file",
          "log_format",
          "log_granular_levels",
          "pidfile",
          "user");

  @Override
  public List<String> unusedKeys(String role, Config config) {
    List<String> known = new ArrayList<>(OWN_KEYS);
    known.addAll(Display.KEYS);
    known.addAll(role.equals("master") ? readAsMaster(config) : Minion.rehearse(config));
    return config.unusedKeys(known);
  }

  @Override
  public FunctionSource agentFunctions() {
    return AgentFunctions.signatures();
  }

  private static List<String> readAsMaster(Config config) {
    if (InstalledDaemons.class.getResource("/io/brine/master/Master.class") == null) {
      throw new BrineException(
          "A running minion cannot check this file. Use brine-call --local migrate.check.");
    }
    return Master.rehearse(config);
  }
}

package io.brine.cli;

import io.brine.cli.options.CommandLine;
import io.brine.cli.options.Syntax;

/** One of the programs in {@code bin/}. */
interface Command {
  Syntax syntax();

  /** Does the work and gives the exit code. */
  int run(CommandLine line, Terminal terminal);
}

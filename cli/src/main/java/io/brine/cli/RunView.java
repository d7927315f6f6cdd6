package io.brine.cli;

import io.brine.cli.output.Page;
import io.brine.cli.output.Printer;
import io.brine.sls.value.Dict;
import io.brine.sls.value.None;
import java.util.EnumSet;
import java.util.Set;

/** Prints the frames of a job, a rollout or a runner as Salt's commands would. */
final class RunView {
  private static final String NO_RESPONSE = "Minion did not return. [No response]";
  private static final String LOOK_UP =
      "\nThe minions may not have all finished running and any remaining minions will return upon"
          + " completion. To look up the return data for this job later, run the following"
          + " command:\n\nbrine-run jobs.lookup_jid ";

  /** What the command line asks of the view. */
  enum Trait {
    ASYNC,
    /** All returns in one document, at the end. */
    STATIC,
    VERBOSE,
    SHOW_JID,
    SUMMARY,
    HIDE_ABSENT,
    FAILHARD,
    PASS_RETCODE,
    /** The returns are documentation, to be merged. */
    DOCUMENTATION
  }

  private final Terminal terminal;
  private final Display display;
  private final Set<Trait> traits = EnumSet.noneOf(Trait.class);
  private final ReturnSummary summary = new ReturnSummary();
  private final Dict collected = new Dict();
  private Frame run = new Frame(new Dict());
  private String outputter = "";
  private int expired;

  RunView(Terminal terminal, Display display, Set<Trait> traits) {
    this.terminal = terminal;
    this.display = display;
    this.traits.addAll(traits);
  }

  void show(Frame frame) {
    switch (frame.type()) {
      case "accepted" -> accepted(frame);
      case "started" -> {
        if (!traits.contains(Trait.STATIC)) {
          display.comment("\nExecuting run on " + frame.list("minions") + "\n");
        }
      }
      case "return" -> returned(frame);
      case "absent" -> absent(frame);
      case "event" -> event(frame);
      default -> {}
    }
  }

  /** Gives the exit code. */
  int end(Frame last) {
    if (last.type().equals("error")) {
      return refused(last);
    }
    if (last.fields().has("return")) {
      display.result(last.returned(), last.text("out"), last.exit() != 0);
    }
    if (!last.text("message").isEmpty()) {
      terminal.remark(last.text("message"));
    }
    return run.text("client").equals("local") && !traits.contains(Trait.ASYNC)
        ? endOfJob(last)
        : last.exit();
  }

  private void accepted(Frame frame) {
    run = frame;
    String jid = frame.text("jid");
    if (traits.contains(Trait.ASYNC) && frame.text("client").equals("local")) {
      terminal.print("Executed command with job ID: " + jid);
    } else if (traits.contains(Trait.ASYNC)) {
      terminal.remark(
          "[WARNING ] Not waiting for the result; 'brine-run jobs.wait "
              + jid
              + "' shows it. This execution is running under tag salt/run/"
              + jid);
    } else if (traits.contains(Trait.VERBOSE)) {
      String heading = "Executing job with jid " + jid;
      display.comment(heading + "\n" + "-".repeat(heading.length()) + "\n");
    } else if (traits.contains(Trait.SHOW_JID)) {
      display.comment("jid: " + jid);
    }
  }

  private void returned(Frame frame) {
    String minion = frame.text("id");
    boolean failed = frame.fields().flag("failed");
    summary.returned(minion, failed);
    if (traits.contains(Trait.DOCUMENTATION) && frame.returned() instanceof Dict docs) {
      collected.putAll(docs);
      return;
    }
    Dict result = new Dict();
    if (isRollout() && !traits.contains(Trait.STATIC) && !display.isForPrograms()) {
      result.put("retcode", frame.number("retcode")).put("jid", run.text("jid"));
    }
    emit(result.put(minion, frame.returned()), frame.text("out"), failed);
    if (!frame.text("reason").isEmpty()) {
      terminal.remark("[ERROR   ] Minion " + minion + ": " + frame.text("reason"));
    } else if (failed && isRollout() && traits.contains(Trait.FAILHARD)) {
      terminal.remark(
          "[ERROR   ] Minion "
              + minion
              + " returned with non-zero exit code. Batch run stopped due to failhard");
    }
  }

  private void absent(Frame frame) {
    summary.absent(frame.text("id"));
    boolean undelivered = frame.text("status").equals("expired");
    expired += undelivered ? 1 : 0;
    if (!traits.contains(Trait.HIDE_ABSENT) && !traits.contains(Trait.DOCUMENTATION)) {
      String shown = undelivered ? NO_RESPONSE + LOOK_UP + run.text("jid") : frame.text("return");
      emit(new Dict().put(frame.text("id"), shown), "", true);
    }
  }

  private void emit(Dict result, String suggested, boolean failed) {
    if (traits.contains(Trait.STATIC)) {
      collected.putAll(result);
      outputter = suggested.equals("highstate") || outputter.isEmpty() ? suggested : outputter;
    } else {
      display.result(result, suggested, failed);
    }
  }

  private void event(Frame frame) {
    boolean pretty = frame.fields().flag("pretty");
    String tag = Page.harmless(frame.text("tag")).replace('\n', '?').replace('\t', '?');
    terminal.print(
        tag + "\t" + Printer.json(frame.fields().get("data", None.NONE), pretty ? 4 : -1, pretty));
  }

  private int endOfJob(Frame last) {
    if (traits.contains(Trait.DOCUMENTATION)) {
      display.documentation(collected, "");
    } else if (traits.contains(Trait.STATIC)) {
      display.result(collected, outputter, last.exit() != 0);
    }
    if (traits.contains(Trait.SUMMARY)) {
      display.comment(summary.text(traits.contains(Trait.VERBOSE)));
    }
    if (last.exit() == 0) {
      return 0;
    }
    // Scripts expect Salt's words on stdout, but those leave open whether the job may still run.
    if (expired > 0) {
      terminal.remark(
          "[WARNING ] The job did not reach "
              + expired
              + (expired == 1 ? " minion" : " minions")
              + " in time, and will not run there later");
    }
    if (!traits.contains(Trait.FAILHARD) || !isRollout()) {
      terminal.remark("ERROR: Minions returned with non-zero exit code");
    }
    int retcode = last.number("retcode");
    boolean passes =
        traits.contains(Trait.PASS_RETCODE) || (isRollout() && !traits.contains(Trait.STATIC));
    return passes && retcode % 256 != 0 ? retcode : last.exit();
  }

  private int refused(Frame error) {
    if (error.text("code").equals("no_minions")) {
      display.comment("No minions matched the target. No command was sent, no jid was assigned.");
      display.result(new Dict(), "", true);
      terminal.remark("ERROR: No return received");
    } else {
      terminal.remark("ERROR: " + error.text("message"));
    }
    return Math.max(1, error.exit());
  }

  private boolean isRollout() {
    return run.fields().flag("rollout");
  }
}

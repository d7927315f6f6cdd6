package io.brine.modules.cmd;

import io.brine.modules.api.StateResult;
import io.brine.modules.process.ShellWords;
import io.brine.sls.BrineException;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Json;
import io.brine.sls.value.Value;
import io.brine.sls.yaml.KeyPath;
import java.util.Locale;
import java.util.Optional;

/** Reads the report of a {@code stateful} command: JSON, or a last line of name=value pairs. */
final class Stateful {
  private Stateful() {}

  /** The command to run in test mode, from {@code stateful: [{test_name: ...}]}. */
  static Optional<String> testName(Value stateful) {
    return KeyPath.find(stateful, "test_name").map(Value::toString);
  }

  static StateResult read(StateResult plain, Finished finished) {
    String output = finished.stdout().stripTrailing();
    if (output.isEmpty()) {
      return plain.withComment(finished.stderr()).withChanges(new Dict());
    }
    try {
      Optional<Dict> json = asJson(output);
      int lastLine = output.lastIndexOf('\n') + 1;
      Dict report = json.orElseGet(() -> pairs(output.substring(lastLine)));
      String comment = report.text("comment", "");
      report.remove("comment");
      String before = json.isPresent() ? "" : output.substring(0, Math.max(0, lastLine - 1));
      Dict changes =
          isChanged(report) ? finished.toDict().putAll(report).put("stdout", before) : new Dict();
      return plain.withComment(comment).withChanges(changes);
    } catch (BrineException e) {
      return StateResult.failed(
          "Failed parsing script output! " + e.getMessage(), finished.toDict());
    }
  }

  private static Optional<Dict> asJson(String output) {
    try {
      return Optional.of(Json.parseDict(output));
    } catch (BrineException e) {
      return Optional.empty();
    }
  }

  private static Dict pairs(String line) {
    Dict pairs = new Dict();
    for (String word : ShellWords.split(line)) {
      String[] pair = word.split("=", 2);
      if (pair.length < 2) {
        throw new BrineException("Stdout must be JSON or a line of name=value pairs.");
      }
      pairs.put(pair[0], pair[1]);
    }
    return pairs;
  }

  private static boolean isChanged(Dict report) {
    return switch (report.text("changed", "no").toLowerCase(Locale.ROOT)) {
      case "true", "yes", "1" -> true;
      case "false", "no", "0" -> false;
      default -> throw new BrineException("'changed' must be yes or no.");
    };
  }
}

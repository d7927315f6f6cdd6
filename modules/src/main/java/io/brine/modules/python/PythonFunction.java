package io.brine.modules.python;

import io.brine.modules.api.CallContext;
import io.brine.modules.api.JobContext;
import io.brine.modules.api.SaltFunction;
import io.brine.sls.value.Arguments;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Value;
import java.util.List;

/** A function of a Python extension. It must be called with a {@link JobContext}. */
final class PythonFunction implements SaltFunction {
  private final Interpreter interpreter;
  private final ExtensionFile file;
  private final String name;
  private final Dict description;

  PythonFunction(Interpreter interpreter, ExtensionFile file, String name, Dict description) {
    this.interpreter = interpreter;
    this.file = file;
    this.name = name;
    this.description = description;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String doc() {
    return description.text("doc", "");
  }

  @Override
  public String output() {
    return description.text("output", "");
  }

  @Override
  public List<Argument> arguments() {
    return ((Seq) description.get("parameters", new Seq()))
        .items().stream()
            .map(Dict.class::cast)
            .map(
                given ->
                    new Argument(
                        given.text("name", ""),
                        Form.valueOf(given.text("form", "")),
                        given.get("default")))
            .toList();
  }

  @Override
  public Value call(Arguments arguments, CallContext context) {
    JobContext job = (JobContext) context;
    String function = name.substring(name.indexOf('.') + 1);
    Dict keywords = arguments.keywords().copy();
    if (function.equals("mod_watch") && job.low().has("sfun") && accepts("sfun")) {
      keywords.put("sfun", job.low().text("sfun", ""));
    }
    Dict details =
        file.address()
            .put("name", function)
            .put("args", Seq.copyOf(arguments.positional()))
            .put("kwargs", keywords)
            .put("saltenv", job.saltenv());
    try {
      return interpreter.ask(job, "call", details);
    } catch (PythonException e) {
      throw e.asFailure(
          switch (file.kind()) {
            case STATES -> "An exception occurred in this state: ";
            case RUNNERS -> "Exception occurred in runner " + name + ": ";
            default -> "The minion function caused an exception: ";
          });
    }
  }
}

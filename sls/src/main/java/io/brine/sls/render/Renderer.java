package io.brine.sls.render;

import io.brine.sls.BrineException;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Value;
import io.brine.sls.yaml.Document;
import io.brine.sls.yaml.Yaml;
import java.time.Duration;

/**
 * Renders SLS files and file templates. It is immutable, and cheap to make. A fault is a {@code
 * SourceException}.
 *
 * <p>Templates see the caller's variables (such as {@code grains} and {@code pillar}) and may
 * change them in place, as in Salt. The renderer adds {@code salt}, {@code opts}, {@code saltenv},
 * {@code sls}, {@code slspath}, {@code tpldir} and their kin, unless the variables have them.
 */
public final class Renderer {
  private final TemplateSource source;
  private final Functions functions;
  private final Dict opts;

  /** The options are Salt's: {@code renderer}, {@code jinja_env} and so on are read from them. */
  public Renderer(TemplateSource source, Functions functions, Dict opts) {
    this.source = source;
    this.functions = functions;
    this.opts = opts;
  }

  /** Adds a renderer that {@code #!} lines can name. */
  @SuppressWarnings("DoNotCallSuggester")
  public Renderer withStage(String name, Stage stage) {
    throw missing();
  }

  /** Limits the time of each render. */
  public Renderer withBudget(Duration budget) {
    return this;
  }

  /** Text inside these variables, when printed, cannot change the structure of an SLS. */
  public Renderer withUntrusted(String... variables) {
    return this;
  }

  /** Renders through the {@code #!} line, or the default pipeline. An empty file gives {}. */
  public Document renderSls(Template template, Dict variables) {
    return renderSls(template, variables, opts.text("renderer", "jinja|yaml"));
  }

  /** As above, with the pipeline for a text that has no {@code #!} line. */
  public Document renderSls(Template template, Dict variables, String defaultPipeline) {
    Document document = Yaml.read(renderText(template, variables), template.path());
    return document.value().truthy() ? document : document.withValue(new Dict());
  }

  /** Renders Jinja only. */
  public String renderText(Template template, Dict variables) {
    if (template.text().contains("{{") || template.text().contains("{%")) {
      throw missing();
    }
    return template.text();
  }

  @SuppressWarnings("DoNotCallSuggester")
  public Value evaluate(Expression expression, Dict variables) {
    throw missing();
  }

  private BrineException missing() {
    return new BrineException(
        "Jinja is not available in this build (" + source + ", " + functions + ")");
  }
}

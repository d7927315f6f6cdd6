package io.brine.modules.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.brine.modules.api.Default;
import io.brine.modules.api.JobContext;
import io.brine.modules.fs.Lines;
import io.brine.modules.fs.TextFile;
import io.brine.modules.source.Templating;
import io.brine.sls.BrineException;
import io.brine.sls.render.Template;
import io.brine.sls.value.Bytes;
import io.brine.sls.value.Dict;
import io.brine.sls.value.None;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import io.brine.sls.yaml.KeyPath;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The arguments of {@code file.managed} that give the content without a source. */
record InlineContents(
    @Nullable Value contents,
    @Nullable Value contentsPillar,
    @Nullable Value contentsGrains,
    @Default("true") boolean contentsNewline,
    @Default(":") String contentsDelimiter,
    @Default("true") boolean allowEmpty,
    Encoding encoding) {

  int given() {
    return (contents == null ? 0 : 1)
        + (contentsPillar == null ? 0 : 1)
        + (contentsGrains == null ? 0 : 1);
  }

  /** The bytes for the file; null if there are none to manage. */
  byte @Nullable [] resolve(JobContext job, Templating templating, Dict variables) {
    Value value = lookUp(job);
    if (value.isNone()) {
      return null;
    }
    if (!allowEmpty && !value.truthy()) {
      throw new BrineException(
          origin()
              + " value would result in empty contents. Set allow_empty to True to allow the managed file to be empty.");
    }
    if (value instanceof Bytes binary && !TextFile.isUtf8(binary.value())) {
      if (templating.isWanted()) {
        throw new BrineException(origin() + " is binary data, which cannot be a template");
      }
      return binary.value();
    }
    String text = text(value);
    return encoding.encode(
        templating.isWanted()
            ? templating.render(job, Template.of(job.saltenv(), "<contents>", text), variables)
            : text);
  }

  private Value lookUp(JobContext job) {
    if (contentsPillar != null) {
      return lookUp(job.pillar(), contentsPillar, "Pillar");
    }
    if (contentsGrains != null) {
      return lookUp(job.grains(), contentsGrains, "Grain");
    }
    return contents == null ? None.NONE : contents;
  }

  private Value lookUp(Dict data, Value key, String kind) {
    if (key instanceof Seq keys) {
      return new Str(
          keys.items().stream()
              .map(each -> lookUp(data, each, kind).toString())
              .collect(Collectors.joining("\n")));
    }
    return KeyPath.find(data, key.toString(), contentsDelimiter)
        .orElseThrow(() -> new BrineException(kind + " " + key + " does not exist"));
  }

  private String origin() {
    if (contentsPillar != null) {
      return "contents_pillar " + contentsPillar;
    }
    return contentsGrains == null ? "'contents'" : "contents_grains " + contentsGrains;
  }

  private String text(Value value) {
    List<Value> parts = value instanceof Seq list ? list.items() : List.of(value);
    if (parts.isEmpty()) {
      throw new BrineException(origin() + " is an empty list, not a string or list of strings");
    }
    StringBuilder text = new StringBuilder();
    for (Value part : parts) {
      String piece =
          part instanceof Bytes bytes ? new String(bytes.value(), UTF_8) : part.toString();
      text.append(piece.replace("\r\n", "\n").replace('\r', '\n'));
      if (!piece.isEmpty() && text.charAt(text.length() - 1) != '\n') {
        text.append('\n');
      }
    }
    return contentsNewline ? text.toString() : Lines.chomp(text.toString());
  }
}

package io.brine.modules.pillar;

import io.brine.modules.api.JobContext;
import io.brine.modules.secrets.Gpg;
import io.brine.sls.BrineException;
import io.brine.sls.value.Dict;
import io.brine.sls.value.None;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import io.brine.sls.yaml.KeyPath;
import java.util.Optional;

/** Applies {@code decrypt_pillar}, which names the keys to decrypt whatever their source. */
final class PillarDecryption {
  private PillarDecryption() {}

  /** Changes the pillar in place, and lists each fault under {@code _errors}. */
  static void apply(JobContext job, Dict pillar) {
    Value setting = job.opts().get("decrypt_pillar", new Seq());
    Dict renderers = new Dict();
    for (Value item : setting instanceof Seq list ? list : Seq.of(setting)) {
      if (item instanceof Dict named) {
        renderers.putAll(named);
      } else {
        renderers.put(item, None.NONE);
      }
    }
    String usual = job.opts().text("decrypt_pillar_default", "gpg");
    for (String path : renderers.keys()) {
      try {
        decrypt(job, pillar, path, renderers.text(path, usual));
      } catch (BrineException e) {
        Seq errors = pillar.get("_errors") instanceof Seq earlier ? earlier : new Seq();
        errors.add(Value.of("Failed to decrypt pillar key '" + path + "': " + e.getMessage()));
        pillar.put("_errors", errors);
      }
    }
  }

  private static void decrypt(JobContext job, Dict pillar, String path, String renderer) {
    if (!renderer.equals("gpg")) {
      throw new BrineException("the renderer '" + renderer + "' is not supported. Use gpg.");
    }
    String delimiter = job.opts().text("decrypt_pillar_delimiter", ":");
    int last = path.lastIndexOf(delimiter);
    Optional<Value> parent =
        last < 0 ? Optional.of(pillar) : KeyPath.find(pillar, path.substring(0, last), delimiter);
    if (parent.orElse(None.NONE) instanceof Dict holder) {
      Value key = new Str(last < 0 ? path : path.substring(last + delimiter.length()));
      holder.entries().computeIfPresent(key, (same, value) -> new Gpg(job).decrypt(value));
    }
  }
}

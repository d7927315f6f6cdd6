package io.brine.modules.grains;

import io.brine.sls.config.Config;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The options that decide a host's grains.
 *
 * @param configFile read again at each refresh, for its {@code grains} key
 * @param cacheLifetime zero if {@code grains_cache} is off
 * @param disabled names of groups of grains ({@code core}, {@code disks}), or patterns of grains
 */
public record GrainOptions(
    String id,
    Value master,
    Dict configured,
    Path configFile,
    boolean deepMerge,
    Path cacheFile,
    Duration cacheLifetime,
    List<String> disabled) {
  public static GrainOptions read(Config config, String id, Path cacheDirectory) {
    Duration lifetime = config.duration("grains_cache_expiration", Duration.ofMinutes(5));
    List<String> disabled = new ArrayList<>(config.strings("disable_grains", List.of()));
    disabled.addAll(config.strings("grains_blacklist", List.of()));
    return new GrainOptions(
        id,
        config.has("master") ? config.value("master") : new Str("salt"),
        config.dict("grains"),
        config.file(),
        config.flag("grains_deep_merge", false),
        cacheDirectory.resolve("grains.json"),
        config.flag("grains_cache", false) ? lifetime : Duration.ZERO,
        List.copyOf(disabled));
  }
}

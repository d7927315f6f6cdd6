package io.brine.modules.host;

import io.brine.modules.grains.GrainOptions;
import io.brine.sls.config.Config;
import io.brine.sls.files.FileRoots;
import io.brine.sls.value.Bool;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Int;
import io.brine.sls.value.Json;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The options that a host's functions need. The agent reads its own from {@link #source}. */
public final class MinionConfig {
  /** Options that functions read from {@code opts}, with Salt's defaults. */
  private static final String DEFAULTS =
      """
      {"master": "salt", "master_port": 4506, "saltenv": null, "pillarenv": null, "test": false,
       "pillarenv_from_saltenv": false, "lock_saltenv": false, "renderer": "jinja|yaml",
       "jinja_env": {}, "jinja_sls_env": {}, "jinja_trim_blocks": false,
       "jinja_lstrip_blocks": false, "failhard": false, "hash_type": "sha256", "backup_mode": "",
       "state_top": "top.sls", "state_top_saltenv": null, "state_auto_order": true,
       "state_aggregate": false, "state_events": false, "state_queue": false,
       "state_verbose": true, "state_output": "full", "state_output_diff": false,
       "top_file_merging_strategy": "merge", "env_order": [], "default_top": "base",
       "pillar_source_merging_strategy": "smart", "pillar_merge_lists": false,
       "pillar_includes_override_sls": false, "pillar_raise_on_missing": false,
       "master_tops": {}, "master_tops_first": false,
       "nodegroups": {}, "providers": {}, "cmd_safe": true,
       "cmd_blacklist_glob": [], "cmd_whitelist_glob": [], "disable_modules": [],
       "disable_states": [], "disabled_requisites": [], "log_level": "warning",
       "autoload_dynamic_modules": true, "clean_dynamic_modules": true, "extmod_whitelist": {},
       "extmod_blacklist": {}, "states_dirs": [], "grains_dirs": [], "runner_dirs": [],
       "beacons_dirs": [], "utils_dirs": [], "python_executable": "python3",
       "python_timeout": 3600, "python_idle_timeout": 60, "python_max_processes": 16}
      """;

  /**
   * Options that a function checks when it needs them; naming them here keeps them out of the
   * warnings.
   */
  private static final List<String> READ_LATER =
      List.of(
          "ca_bundle",
          "decrypt_pillar",
          "decrypt_pillar_default",
          "decrypt_pillar_delimiter",
          "docker.url",
          "ext_pillar",
          "gpg_cache",
          "gpg_cache_ttl",
          "gpg_decrypt_must_succeed",
          "gpg_keydir",
          "exclude_ext_pillar",
          "ext_pillar",
          "ext_pillar_first",
          "global_state_conditions",
          "pillar_safe_render_error",
          "state_data",
          "hosts.file",
          "http_connect_timeout",
          "http_max_body",
          "http_request_timeout",
          "no_proxy",
          "obfuscate_templates",
          "proxy_host",
          "proxy_port",
          "proxy_username");

  private final Config source;
  private final Dict opts;
  private final FileRoots fileRoots;
  private final FileRoots pillarRoots;
  private final GrainOptions grainOptions;

  private MinionConfig(Config source, String role) {
    this.source = source;
    Map<String, List<Path>> files = source.roots("file_roots", "/srv/salt");
    Map<String, List<Path>> pillars = source.roots("pillar_roots", "/srv/pillar");
    Path cache = source.rootedPath("cachedir", "/var/cache/brine/" + role);
    fileRoots = new FileRoots(files);
    pillarRoots = new FileRoots(pillars);
    opts =
        checkedOptions(source)
            .put("id", MinionId.of(source, role))
            .put("__role", role)
            .put("__cli", source.text("__cli", "salt-" + role))
            .put("file_client", source.choice("file_client", "remote", "local"))
            .put("user", source.text("user", System.getProperty("user.name")))
            .put("conf_file", source.file().toString())
            .put("config_dir", source.directory().toString())
            .put("root_dir", source.rootDirectory().toString())
            .put("cachedir", cache.toString())
            .put("pki_dir", source.rootedPath("pki_dir", "/etc/brine/pki/" + role).toString())
            .put("file_roots", toDict(files))
            .put("pillar_roots", toDict(pillars))
            .put(
                "module_dirs",
                Value.ofStrings(
                    source.strings(
                        "module_dirs", List.of(source.directory().resolve("modules").toString()))));
    if (source.has("extension_modules")) {
      opts.put("extension_modules", source.rootedPath("extension_modules", "").toString());
    }
    for (String top : opts.dict("master_tops").keys()) {
      if (!top.equals("ext_nodes")) {
        throw source.error(
            "master_tops", "names '" + top + "', which is not available. Brine has ext_nodes.");
      }
    }
    grainOptions = GrainOptions.read(source, id(), cache);
  }

  /** Reads {@code directory/minion}. */
  public static MinionConfig load(Path directory) {
    return of(Config.load(directory, "minion"));
  }

  /** Reads a minion's config, to which {@link Config#with} may have added flags. */
  public static MinionConfig of(Config source) {
    return new MinionConfig(source, "minion");
  }

  /** Reads a master's config, for its own states. Its ID is the host's, with {@code _master}. */
  public static MinionConfig ofMaster(Config source) {
    return new MinionConfig(source, "master");
  }

  private static Dict checkedOptions(Config source) {
    Dict options = source.values();
    READ_LATER.stream().filter(source::has).forEach(key -> options.put(key, source.value(key)));
    Json.parseDict(DEFAULTS)
        .entries()
        .forEach((name, fallback) -> options.put(name, checked(source, name.toString(), fallback)));
    // Salt still obeys this old name of saltenv.
    source
        .text("environment")
        .filter(old -> !options.flag("saltenv"))
        .ifPresent(old -> options.put("saltenv", old));
    return options;
  }

  /** A value must have the type of its default, but for the few options that take several. */
  private static Value checked(Config source, String key, Value fallback) {
    if (!source.has(key)) {
      return fallback;
    } else if (Set.of("master", "state_aggregate", "state_queue").contains(key)) {
      return source.value(key);
    } else if (fallback instanceof Bool) {
      return Value.of(source.flag(key, false));
    } else if (fallback instanceof Int) {
      return Value.of(source.integer(key, 0, 0, 65_535));
    } else if (fallback instanceof Seq) {
      return Value.ofStrings(source.strings(key, List.of()));
    }
    return fallback instanceof Dict ? source.dict(key) : new Str(source.text(key, ""));
  }

  private static Dict toDict(Map<String, List<Path>> roots) {
    Dict mapping = new Dict();
    roots.forEach(
        (name, paths) ->
            mapping.put(name, Value.ofStrings(paths.stream().map(Path::toString).toList())));
    return mapping;
  }

  /** The files that were read. Its {@code warnings} know the keys that this class has used. */
  public Config source() {
    return source;
  }

  public String id() {
    return opts.text("id", "");
  }

  /** Whether files and pillar come from this machine: {@code file_client: local}. */
  public boolean isMasterless() {
    return opts.text("file_client", "").equals("local");
  }

  public Path cacheDirectory() {
    return Path.of(opts.text("cachedir", ""));
  }

  public FileRoots fileRoots() {
    return fileRoots;
  }

  public FileRoots pillarRoots() {
    return pillarRoots;
  }

  /** A copy of Salt's {@code opts}: every key of the files, and the defaults. */
  public Dict opts() {
    return opts.deepCopy();
  }

  GrainOptions grainOptions() {
    return grainOptions;
  }
}

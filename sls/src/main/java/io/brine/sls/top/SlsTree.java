package io.brine.sls.top;

import io.brine.sls.BrineException;
import io.brine.sls.Suggestions;
import io.brine.sls.files.FileSource;
import io.brine.sls.python.Glob;
import io.brine.sls.render.Renderer;
import io.brine.sls.render.Template;
import io.brine.sls.value.Dict;
import io.brine.sls.yaml.Document;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The SLS files of a state or pillar tree, by their dotted names, as one compilation sees them. */
public final class SlsTree {
  private static final String SUFFIX = ".sls";
  private static final String INIT = "/init.sls";
  private static final Pattern SEPARATORS = Pattern.compile("[./]");

  private final FileSource files;
  private final Renderer renderer;
  private final Dict variables;
  private final Map<String, List<String>> namesByEnvironment = new HashMap<>();

  /** Every template sees the variables, such as {@code grains} and {@code pillar}. */
  public SlsTree(FileSource files, Renderer renderer, Dict variables) {
    this.files = files;
    this.renderer = renderer;
    this.variables = variables;
  }

  /** Those that the roots name, which leaves out what only {@code __env__} serves. */
  List<String> namedEnvironments() {
    return environments().stream().filter(files.environments()::contains).toList();
  }

  boolean hasDynamicRoot() {
    return files.hasDynamicRoot();
  }

  /** With {@code base} first, whether or not it exists. */
  public List<String> environments() {
    List<String> environments = new ArrayList<>(List.of("base"));
    files.environments().stream()
        .filter(name -> !name.equals("base") && !name.equals("__env__"))
        .forEach(environments::add);
    return environments;
  }

  public boolean hasEnvironment(String saltenv) {
    return files.environments().contains(saltenv) || files.hasDynamicRoot();
  }

  /** Every SLS of an environment, sorted. */
  public List<String> names(String saltenv) {
    return namesByEnvironment.computeIfAbsent(saltenv, this::list);
  }

  private List<String> list(String saltenv) {
    Set<String> names = new TreeSet<>();
    for (String path : files.files(saltenv, "")) {
      if (path.endsWith(SUFFIX)) {
        String stem =
            path.substring(0, path.length() - (path.endsWith(INIT) ? INIT : SUFFIX).length());
        // A dot in a file's name would be read as a directory, so no name leads to that file.
        if (!stem.contains(".")) {
          names.add(stem.replace('/', '.'));
        }
      }
    }
    return List.copyOf(names);
  }

  /**
   * The names that a glob matches. Any other text, and a glob that matches nothing, stands for
   * itself.
   */
  public List<String> expand(String saltenv, String pattern) {
    if (!Glob.isPattern(pattern)) {
      return List.of(pattern);
    }
    List<String> matches = names(saltenv).stream().filter(Glob.of(pattern)::matches).toList();
    return matches.isEmpty() ? List.of(pattern) : matches;
  }

  /** Reads {@code a/b.sls} for {@code a.b}, or else {@code a/b/init.sls}. */
  public Optional<Template> find(String saltenv, String sls) {
    String stem = String.join("/", parts(sls));
    for (String path : List.of(stem + SUFFIX, stem + INIT)) {
      Optional<String> text = files.read(saltenv, path);
      if (text.isPresent()) {
        return Optional.of(new Template(saltenv, path, sls, text.get()));
      }
    }
    return Optional.empty();
  }

  /** Reads a file that is no SLS of its own, such as the top file. */
  Optional<Template> file(String saltenv, String path) {
    return files.read(saltenv, path).map(text -> Template.of(saltenv, path, text));
  }

  public Document render(Template template, Dict moreVariables) {
    return renderer.renderSls(template, variables.copy().putAll(moreVariables));
  }

  /** Sentences to follow the news that an SLS is missing; may be empty. */
  public String hint(String saltenv, String sls) {
    if (!hasEnvironment(saltenv)) {
      return ". There is no such environment."
          + Suggestions.didYouMean(saltenv, files.environments());
    }
    String stem = sls.endsWith(SUFFIX) ? sls.substring(0, sls.length() - SUFFIX.length()) : sls;
    String suggestion =
        names(saltenv).contains(stem)
            ? " Did you mean '" + stem + "'?"
            : Suggestions.didYouMean(sls, names(saltenv));
    return suggestion.isEmpty() ? "" : "." + suggestion;
  }

  /** Resolves an include: each leading dot climbs one level from the including file. */
  public static String absolute(String name, Template includer) {
    int dots = 0;
    while (dots < name.length() && name.charAt(dots) == '.') {
      dots++;
    }
    if (dots == 0) {
      return name;
    }
    List<String> parts = new ArrayList<>(parts(includer.sls()));
    if (includer.path().equals(String.join("/", parts) + INIT)) {
      parts.add("init");
    }
    if (dots > parts.size()) {
      throw new BrineException(
          "Attempted relative include of '%s' within SLS '%s:%s' goes beyond top level package"
              .formatted(name, includer.saltenv(), includer.sls()));
    }
    parts.subList(parts.size() - dots, parts.size()).clear();
    if (dots < name.length()) {
      parts.add(name.substring(dots));
    }
    return String.join(".", parts);
  }

  private static List<String> parts(String sls) {
    return SEPARATORS.splitAsStream(sls).filter(part -> !part.isEmpty()).toList();
  }
}

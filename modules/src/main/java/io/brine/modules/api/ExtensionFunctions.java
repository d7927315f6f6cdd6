package io.brine.modules.api;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Third parties' functions. Jars are opened only when a name is not found anywhere else. */
final class ExtensionFunctions implements FunctionSource {
  /** ServiceLoader does not promise to get past a fault. */
  private static final int MAX_FAULTS = 100;

  private final Lazy<List<FunctionSource>> sources;

  ExtensionFunctions(List<Path> directories) {
    sources =
        new Lazy<>(
            () ->
                directories.stream()
                    .filter(Files::isDirectory)
                    .flatMap(ExtensionFunctions::load)
                    .toList());
  }

  /**
   * The jars of a directory see each other. A faulty one is logged, and stops no other function.
   */
  private static Stream<FunctionSource> load(Path directory) {
    List<FunctionSource> found = new ArrayList<>();
    try {
      ClassLoader loader = new URLClassLoader(jarsIn(directory), Extension.class.getClassLoader());
      Iterator<Extension> extensions = ServiceLoader.load(Extension.class, loader).iterator();
      int faults = 0;
      while (faults < MAX_FAULTS) {
        try {
          if (!extensions.hasNext()) {
            break;
          }
          found.add(FunctionSource.of(extensions.next()));
        } catch (ServiceConfigurationError | LinkageError | IllegalStateException e) {
          report(directory, e);
          faults++;
        }
      }
    } catch (IOException e) {
      report(directory, e);
    }
    return found.stream();
  }

  private static void report(Path directory, Throwable fault) {
    LoggerFactory.getLogger(ExtensionFunctions.class)
        .error("Cannot load a module from {}", directory, fault);
  }

  private static URL[] jarsIn(Path directory) throws IOException {
    List<URL> urls = new ArrayList<>();
    try (Stream<Path> files = Files.list(directory)) {
      for (Path jar : files.filter(file -> file.toString().endsWith(".jar")).sorted().toList()) {
        urls.add(jar.toUri().toURL());
      }
    }
    return urls.toArray(new URL[0]);
  }

  @Override
  public Optional<SaltFunction> find(Kind kind, String name) {
    return sources.get().stream().flatMap(source -> source.find(kind, name).stream()).findFirst();
  }

  @Override
  public Set<String> names(Kind kind) {
    return sources.get().stream()
        .flatMap(source -> source.names(kind).stream())
        .collect(Collectors.toSet());
  }
}

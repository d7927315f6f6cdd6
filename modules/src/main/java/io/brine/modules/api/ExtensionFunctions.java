package io.brine.modules.api;

import io.brine.sls.BrineException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Stream;

/** Third parties' functions. Jars are opened only when a name is not found anywhere else. */
final class ExtensionFunctions implements FunctionSource {
  private final Lazy<ExposedMethods> methods;

  ExtensionFunctions(List<Path> directories) {
    methods = new Lazy<>(() -> load(directories));
  }

  private static ExposedMethods load(List<Path> directories) {
    ExposedMethods found = new ExposedMethods();
    try {
      ClassLoader loader =
          new URLClassLoader(jarsIn(directories), Extension.class.getClassLoader());
      for (Extension extension : ServiceLoader.load(Extension.class, loader)) {
        found.add(extension.getClass(), extension);
      }
    } catch (IOException | ServiceConfigurationError | LinkageError | IllegalStateException e) {
      throw new BrineException("Cannot load the extension jars in " + directories + ": " + e, e);
    }
    return found;
  }

  private static URL[] jarsIn(List<Path> directories) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path directory : directories) {
      if (Files.isDirectory(directory)) {
        try (Stream<Path> files = Files.list(directory)) {
          for (Path jar :
              files.filter(file -> file.toString().endsWith(".jar")).sorted().toList()) {
            urls.add(jar.toUri().toURL());
          }
        }
      }
    }
    return urls.toArray(new URL[0]);
  }

  @Override
  public Optional<SaltFunction> find(Kind kind, String name) {
    return methods.get().find(kind, name);
  }

  @Override
  public Set<String> names(Kind kind) {
    return methods.get().names(kind);
  }
}

package io.brine.modules.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.brine.modules.api.InvocationException;
import io.brine.modules.api.JobContext;
import io.brine.modules.fs.Accounts;
import io.brine.modules.fs.AtomicFile;
import io.brine.modules.fs.FileStat;
import io.brine.modules.fs.HostPaths;
import io.brine.modules.fs.Lines;
import io.brine.modules.fs.Mode;
import io.brine.modules.fs.PathLock;
import io.brine.modules.fs.Permissions;
import io.brine.modules.fs.TextFile;
import io.brine.modules.fs.Trees;
import io.brine.sls.BrineException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A file of SSH keys that belongs to a user, or to the host. */
final class KeyFile {
  private final Path path;
  private final Accounts.@Nullable Account account;

  private KeyFile(Path path, Accounts.@Nullable Account account) {
    this.path = path;
    this.account = account;
  }

  /**
   * The name is relative to the user's home, and may have sshd's {@code %h}, {@code %u} and {@code
   * %%}.
   */
  static KeyFile of(@Nullable String user, String config) {
    if (user == null) {
      if (!config.startsWith("/")) {
        throw new InvocationException(
            "If not specifying a \"user\", specify an absolute \"config\".");
      }
      return new KeyFile(Path.of(config), null);
    }
    Accounts.Account account =
        Accounts.USERS
            .find(user)
            .orElseThrow(() -> new BrineException("User '" + user + "' does not exist"));
    String expanded =
        Pattern.compile("%.?")
            .matcher(config)
            .replaceAll(
                token ->
                    Matcher.quoteReplacement(
                        switch (token.group()) {
                          case "%h" -> account.home();
                          case "%u" -> account.name();
                          case "%%" -> "%";
                          default ->
                              throw new InvocationException(
                                  "Unknown token '" + token.group() + "' in " + config);
                        }));
    return new KeyFile(Path.of(account.home()).resolve(expanded), account);
  }

  /** In test mode, an earlier state may be about to make the user. */
  static boolean awaitsUser(JobContext job, @Nullable String user) {
    return job.test() && user != null && Accounts.USERS.find(user).isEmpty();
  }

  List<String> lines() throws IOException {
    requireOwnLinks();
    return TextFile.readOrEmpty(path).text().lines().toList();
  }

  /**
   * Lets the change work on the lines under the file's lock, and saves them if they then differ.
   */
  <T> T edit(boolean dryRun, Function<List<String>, T> change) throws IOException {
    try (PathLock turn = PathLock.acquire(path)) {
      List<String> before = lines();
      List<String> lines = new ArrayList<>(before);
      T result = change.apply(lines);
      if (!dryRun && !lines.equals(before)) {
        save(Lines.terminate(lines, "\n"));
      }
      return result;
    }
  }

  private void save(String text) throws IOException {
    if (Files.exists(path)) {
      TextFile.read(path).save(text);
      return;
    }
    Permissions owner = Permissions.UNMANAGED.withMode(new Mode(0644));
    if (account != null) {
      if (path.startsWith(account.home()) && !Files.isDirectory(Path.of(account.home()))) {
        throw new BrineException(
            "The home directory of " + account.name() + " does not exist: " + account.home());
      }
      owner =
          new Permissions(
              account.name(), Integer.toUnsignedString(account.primaryGroup()), Mode.PRIVATE);
    }
    Path directory = HostPaths.parent(path);
    if (account != null && !path.startsWith(account.home()) && directory.getParent() != null) {
      // Other users' keys may come to lie below these too.
      Trees.makeDirectories(HostPaths.parent(directory), Permissions.UNMANAGED);
    }
    Trees.makeDirectories(directory, owner.withMode(account == null ? null : new Mode(0700)));
    AtomicFile.write(path, text.getBytes(UTF_8), owner);
  }

  /** Else a user could link the file to that of another, and have the minion put a key there. */
  private void requireOwnLinks() throws IOException {
    if (account == null
        || account.id() == Accounts.currentUser().id()
        || !path.startsWith(account.home())) {
      return;
    }
    Path home = Path.of(account.home());
    Path real = HostPaths.canonical(path);
    if (!real.equals(HostPaths.canonical(home).resolve(home.relativize(path)))) {
      FileStat holder = FileStat.find(Files.exists(real) ? real : HostPaths.parent(real));
      if (holder == null || holder.uid() != account.id()) {
        throw new BrineException(
            path + " leads to " + real + ", which does not belong to " + account.name());
      }
    }
  }
}

package io.brine.modules.os;

import io.brine.modules.admin.Tools;
import io.brine.modules.process.Command;
import io.brine.modules.process.CommandResult;
import io.brine.sls.BrineException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Recognises what a state wants mounted, under whichever name the kernel shows it. */
record MountSource(Tools tools, MountEntry wanted) {
  private static final Pattern TAG = Pattern.compile("(PART)?(UUID|LABEL)=.*");
  private static final Set<String> NFS = Set.of("nfs", "nfs4");
  private static final Set<String> SMB = Set.of("cifs", "smb3");

  /** These name themselves as they like, whichever device they are on. */
  private static final Pattern SELF_NAMED = Pattern.compile("fuse(\\..*)?|zfs|bcachefs");

  /** Refuses a mount that is known to be of something else. */
  void requireIn(MountEntry active) throws IOException {
    if (differsFrom(active)) {
      throw new BrineException(
          "%s has %s mounted, not %s. Unmount it first."
              .formatted(wanted.point(), active.device(), wanted.device()));
    }
  }

  /** Whether the mount is known to be of this source. A device that is gone is not mounted. */
  boolean isIn(MountEntry active) throws IOException {
    String device = wanted.device();
    if (device.equals(active.device())) {
      return true;
    }
    if (TAG.matcher(device).matches()) {
      CommandResult found = findTag();
      return found.exitCode() == 0 && holds(Path.of(found.stdout().strip()), active);
    }
    if (NFS.contains(active.type()) || SMB.contains(active.type())) {
      return !differsFrom(active);
    }
    return device.startsWith("/dev/") && holds(Path.of(device), active);
  }

  private boolean differsFrom(MountEntry active) throws IOException {
    if (wanted.device().equals(active.device()) || active.type().equals("autofs")) {
      return false;
    }
    if (wanted.options().contains("bind") || wanted.options().contains("rbind")) {
      // A bound file that has since been replaced is still the mount that was asked for.
      Path point = Path.of(active.point());
      Path source = Path.of(wanted.device());
      return Files.isDirectory(point) && !(Files.exists(source) && Files.isSameFile(source, point));
    }
    String type = wanted.type().equals("auto") ? active.type() : wanted.type();
    if (NFS.contains(type)) {
      return !export(wanted.device()).equals(export(active.device()));
    }
    if (SMB.contains(type)) {
      return !share(wanted.device()).equals(share(active.device()));
    }
    if (type.equals("tmpfs")) {
      return !active.type().equals(type);
    }
    if (SELF_NAMED.matcher(active.type()).matches()) {
      return false;
    }
    if (TAG.matcher(wanted.device()).matches()) {
      return !holds(taggedDevice(), active);
    }
    Path device = Path.of(wanted.device());
    return device.startsWith("/dev") && !isImageOrDirectory(device) && !holds(device, active);
  }

  private Path taggedDevice() {
    return Path.of(findTag().orThrow("No device has " + wanted.device()).stdout().strip());
  }

  private CommandResult findTag() {
    String unquoted = wanted.device().replaceFirst("=([\"'])(.*)\\1$", "=$2");
    return tools.attempt(Command.of("findfs", unquoted));
  }

  private boolean holds(Path device, MountEntry active) throws IOException {
    Path shown = Path.of(active.device());
    if (device.equals(shown)) {
      return true;
    }
    if (!Files.exists(device)) {
      return false;
    }
    // By number, since a device has many names, and the one shown (/dev/root) may not exist.
    Object number = Files.getAttribute(device, "unix:rdev");
    if (!shown.isAbsolute() || !Files.exists(shown)) {
      return number.equals(Files.getAttribute(Path.of(active.point()), "unix:dev"));
    }
    return number.equals(Files.getAttribute(shown, "unix:rdev"))
        || (active.type().equals("btrfs") && inOneFileSystem(device, shown));
  }

  /** The kernel shows just one of the devices of a btrfs. */
  private boolean inOneFileSystem(Path one, Path other) {
    String uuid = uuid(one);
    return !uuid.isEmpty() && uuid.equals(uuid(other));
  }

  private String uuid(Path device) {
    Command probe = Command.of("blkid", "-s", "UUID", "-o", "value", device.toString());
    return tools.attempt(probe).stdout().strip();
  }

  private static boolean isImageOrDirectory(Path path) {
    return Files.isRegularFile(path) || Files.isDirectory(path);
  }

  /** {@code host:/path}, where only the path has case. */
  private static String export(String source) {
    int path = source.indexOf(":/") + 1;
    return source.substring(0, path).toLowerCase(Locale.ROOT)
        + plainSlashes(source.substring(path));
  }

  /** {@code //host/share}, with either kind of slash and without case. */
  private static String share(String source) {
    return plainSlashes(source.replace('\\', '/')).toLowerCase(Locale.ROOT);
  }

  private static String plainSlashes(String path) {
    return (path + "/").replaceAll("/+", "/");
  }
}

package io.brine.modules.fs;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one {@code stat} call says of a path. */
public record FileStat(
    int rawMode,
    int uid,
    int gid,
    long size,
    long inode,
    long device,
    int links,
    FileTime accessed,
    FileTime modified,
    FileTime changed) {
  private static final String ATTRIBUTES =
      "unix:mode,uid,gid,size,ino,dev,nlink,lastAccessTime,lastModifiedTime,ctime";

  /** What kind of thing a path is. */
  public enum Kind {
    FILE,
    DIR,
    LINK,
    CHAR,
    BLOCK,
    PIPE,
    SOCKET
  }

  /** Describes what the path leads to, or with {@code NOFOLLOW_LINKS} a link itself. */
  public static FileStat of(Path path, LinkOption... options) throws IOException {
    Map<String, ?> found = Files.readAttributes(path, ATTRIBUTES, options);
    return new FileStat(
        field(found, "mode", Integer.class),
        field(found, "uid", Integer.class),
        field(found, "gid", Integer.class),
        field(found, "size", Long.class),
        field(found, "ino", Long.class),
        field(found, "dev", Long.class),
        field(found, "nlink", Integer.class),
        field(found, "lastAccessTime", FileTime.class),
        field(found, "lastModifiedTime", FileTime.class),
        field(found, "ctime", FileTime.class));
  }

  /** Like {@link #of}, but null if nothing is there. A denied look is still an error. */
  public static @Nullable FileStat find(Path path, LinkOption... options) throws IOException {
    try {
      return of(path, options);
    } catch (AccessDeniedException denied) {
      throw denied;
    } catch (FileSystemException missing) {
      return null;
    }
  }

  private static <T> T field(Map<String, ?> attributes, String name, Class<T> type) {
    return type.cast(Objects.requireNonNull(attributes.get(name)));
  }

  public Mode mode() {
    return new Mode(rawMode & 07777);
  }

  public Kind kind() {
    return switch (rawMode & 0170000) {
      case 0040000 -> Kind.DIR;
      case 0120000 -> Kind.LINK;
      case 0020000 -> Kind.CHAR;
      case 0060000 -> Kind.BLOCK;
      case 0010000 -> Kind.PIPE;
      case 0140000 -> Kind.SOCKET;
      default -> Kind.FILE;
    };
  }

  public boolean isFile() {
    return kind() == Kind.FILE;
  }

  public boolean isDirectory() {
    return kind() == Kind.DIR;
  }

  public boolean isLink() {
    return kind() == Kind.LINK;
  }
}

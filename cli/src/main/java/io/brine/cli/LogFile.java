package io.brine.cli;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Optional;

/**
 * A log that rotates by size, and begins a new file when {@code logrotate} has moved the old one.
 * Logback's own goes on writing to the moved file. Logback lets one thread write at a time.
 */
final class LogFile extends OutputStream {
  private static final int OLD_FILES = 4;

  private final Path path;
  private final long maxBytes;
  private OutputStream out = OutputStream.nullOutputStream();
  private Optional<Object> opened = Optional.empty();

  LogFile(Path path, long maxBytes) throws IOException {
    this.path = path.toAbsolutePath();
    this.maxBytes = maxBytes;
    open();
  }

  @Override
  public void write(int single) {
    write(new byte[] {(byte) single}, 0, 1);
  }

  @Override
  public void write(byte[] entry, int offset, int length) {
    try {
      follow();
    } catch (IOException e) {
      // The file that is open is still the best place for the entry.
    }
    try {
      out.write(entry, offset, length);
    } catch (IOException e) {
      // Logback would give the log up for good, but a full disk may have room again later.
    }
  }

  @Override
  public void close() throws IOException {
    out.close();
  }

  private void follow() throws IOException {
    Optional<BasicFileAttributes> now = attributes();
    if (!now.map(BasicFileAttributes::fileKey).equals(opened)) {
      open();
    } else if (now.isPresent()
        && now.get().size() >= maxBytes
        && Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
      rotate();
      open();
    }
  }

  private void rotate() throws IOException {
    for (int age = OLD_FILES; age > 0; age--) {
      Path newer = age == 1 ? path : old(age - 1);
      if (Files.exists(newer)) {
        Files.move(newer, old(age), StandardCopyOption.ATOMIC_MOVE);
      }
    }
  }

  private Path old(int age) {
    return Path.of(path + "." + age);
  }

  private void open() throws IOException {
    try {
      Files.createDirectories(Objects.requireNonNullElse(path.getParent(), path));
      Files.createFile(
          path, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-r-----")));
    } catch (FileAlreadyExistsException e) {
      // It keeps the mode that it was given.
    }
    OutputStream previous = out;
    // Not a channel, which an interrupted job would close by logging.
    out = new FileOutputStream(path.toFile(), true);
    opened = attributes().map(BasicFileAttributes::fileKey);
    previous.close();
  }

  private Optional<BasicFileAttributes> attributes() throws IOException {
    try {
      return Optional.of(Files.readAttributes(path, BasicFileAttributes.class));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }
}

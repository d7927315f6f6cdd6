package io.brine.modules.fs;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.NotLinkException;
import java.util.Objects;

/** The system's words for a failure. Java puts the commonest causes in the class name alone. */
public final class IoErrors {
  private IoErrors() {}

  /** The cause and the path: {@code Permission denied: '/etc/motd'}. */
  public static String describe(IOException failure) {
    if (failure instanceof FileSystemException about && about.getFile() != null) {
      return reason(failure) + ": '" + about.getFile() + "'";
    }
    return reason(failure);
  }

  static String reason(IOException failure) {
    if (failure instanceof NoSuchFileException) {
      return "No such file or directory";
    } else if (failure instanceof AccessDeniedException) {
      return "Permission denied";
    } else if (failure instanceof FileAlreadyExistsException) {
      return "File exists";
    } else if (failure instanceof DirectoryNotEmptyException) {
      return "Directory not empty";
    } else if (failure instanceof NotDirectoryException) {
      return "Not a directory";
    } else if (failure instanceof NotLinkException) {
      return "Not a symbolic link";
    }
    String reason =
        failure instanceof FileSystemException about ? about.getReason() : failure.getMessage();
    return Objects.requireNonNullElse(reason, failure.getClass().getSimpleName());
  }
}

package io.brine.sls.files;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Puts the cause into the message of an I/O failure, where Java gives only a path. */
public final class IoErrors {
  private IoErrors() {}

  public static String describe(IOException failure) {
    if (failure instanceof FileSystemException onFile) {
      return reason(onFile) + ": '" + onFile.getFile() + "'";
    }
    String message = failure.getMessage();
    return message == null ? failure.getClass().getSimpleName() : message;
  }

  private static String reason(FileSystemException failure) {
    if (failure.getReason() != null) {
      return failure.getReason();
    } else if (failure instanceof NoSuchFileException) {
      return "No such file or directory";
    } else if (failure instanceof AccessDeniedException) {
      return "Permission denied";
    } else if (failure instanceof FileAlreadyExistsException) {
      return "File exists";
    } else if (failure instanceof NotDirectoryException) {
      return "Not a directory";
    } else if (failure instanceof DirectoryNotEmptyException) {
      return "Directory not empty";
    }
    return failure.getClass().getSimpleName();
  }
}

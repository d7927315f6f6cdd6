package io.brine.modules.file;

import io.brine.modules.fs.AtomicFile;
import io.brine.modules.fs.Diffs;
import io.brine.modules.fs.Lines;
import io.brine.modules.fs.TextFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** What a file should hold: bytes in memory, or those of a local file, which are streamed. */
sealed interface Content extends AtomicFile.Writer {
  long size() throws IOException;

  InputStream open() throws IOException;

  /** Whether the regular file, which has the given size, holds exactly this. */
  boolean isIn(Path file, long fileSize) throws IOException;

  @Override
  default void writeTo(OutputStream out) throws IOException {
    try (InputStream in = open()) {
      in.transferTo(out);
    }
  }

  /** Salt's account of how the old content becomes this. */
  default String diffFrom(Content old, String oldName, String newName) throws IOException {
    boolean wasText = old.isText();
    if (!wasText || !isText()) {
      return wasText
          ? "Replace text file with binary file"
          : "Replace binary file" + (isText() ? " with text file" : "");
    }
    if (Math.max(size(), old.size()) > Diffs.MAX_BYTES) {
      return Diffs.tooLarge();
    }
    return Lines.join(Diffs.unified(old.lines(), lines(), oldName, newName));
  }

  private boolean isText() throws IOException {
    try (InputStream in = open()) {
      return Diffs.isText(in.readNBytes(Diffs.SAMPLE_BYTES));
    }
  }

  private List<String> lines() throws IOException {
    try (InputStream in = open()) {
      return Lines.split(TextFile.decode(in.readNBytes(Diffs.MAX_BYTES)));
    }
  }

  record Inline(byte[] bytes) implements Content {
    @Override
    public long size() {
      return bytes.length;
    }

    @Override
    public InputStream open() {
      return new ByteArrayInputStream(bytes);
    }

    @Override
    public boolean isIn(Path file, long fileSize) throws IOException {
      return fileSize == bytes.length && Arrays.equals(bytes, Files.readAllBytes(file));
    }
  }

  record CopyOf(Path source) implements Content {
    @Override
    public long size() throws IOException {
      return Files.size(source);
    }

    @Override
    public InputStream open() throws IOException {
      return Files.newInputStream(source);
    }

    @Override
    public boolean isIn(Path file, long fileSize) throws IOException {
      return Files.mismatch(source, file) < 0;
    }
  }
}

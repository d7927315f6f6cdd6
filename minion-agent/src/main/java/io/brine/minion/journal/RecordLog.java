package io.brine.minion.journal;

import io.brine.sls.BrineException;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.zip.CRC32C;
import org.slf4j.LoggerFactory;

/**
 * An append-only file of checksummed records.
 *
 * <p>The header holds a magic number, the format's version and the length at the last sync, so that
 * a file cut between two records is seen to be damaged too. Each record is its length, its CRC-32C
 * and its bytes. It uses no {@code FileChannel}, which one interrupted job would close for all.
 */
final class RecordLog implements AutoCloseable {
  private static final int MAGIC = 0x42524e4c;
  private static final int VERSION = 1;
  private static final int SYNCED_LENGTH_AT = 8;
  private static final int HEADER_BYTES = 16;
  private static final int FRAME_BYTES = 8;

  private final Path path;
  private final Object syncing = new Object();
  private RandomAccessFile file;
  private long length;
  private long appended;
  private long synced;
  private boolean intact;

  interface Reader {
    void read(long position, byte[] record) throws IOException;
  }

  interface Contents {
    void appendTo(RecordLog replacement) throws IOException;
  }

  private RecordLog(Path path) throws IOException {
    this.path = path;
    this.file = new RandomAccessFile(path.toFile(), "rw");
  }

  /** Reads every record up to the first damaged one, and cuts the file there. */
  static RecordLog open(Path path, Reader reader) throws IOException {
    RecordLog log = new RecordLog(path);
    try {
      log.recover(reader);
      return log;
    } catch (IOException | RuntimeException e) {
      log.close();
      throw e;
    }
  }

  /** Whether the file was there and whole when it was opened. */
  boolean wasIntact() {
    return intact;
  }

  synchronized long size() {
    return length;
  }

  /** Adds a record that survives the process, and after {@link #sync} the machine too. */
  synchronized long append(byte[] record) throws IOException {
    ByteBuffer frame = ByteBuffer.allocate(FRAME_BYTES + record.length);
    frame.putInt(record.length).putInt(checksum(record)).put(record);
    long position = length;
    try {
      file.seek(position);
      file.write(frame.array());
    } catch (IOException e) {
      file.setLength(position);
      throw e;
    }
    length += frame.capacity();
    appended++;
    return position;
  }

  synchronized byte[] read(long position) throws IOException {
    byte[] frame = new byte[FRAME_BYTES];
    file.seek(position);
    file.readFully(frame);
    int size = ByteBuffer.wrap(frame).getInt();
    byte[] record = new byte[size > 0 && size <= length - position ? size : 0];
    file.readFully(record);
    if (record.length == 0 || checksum(record) != ByteBuffer.wrap(frame).getInt(Integer.BYTES)) {
      throw new IOException(path + " is damaged at byte " + position);
    }
    return record;
  }

  /** Puts all that was appended on the disk. Callers that wait together share one flush. */
  void sync() throws IOException {
    long wanted = appended();
    synchronized (syncing) {
      if (synced < wanted) {
        long covered = markLength();
        file.getFD().sync();
        synced = covered;
      }
    }
  }

  /** Replaces the file, atomically, by one with these records. */
  void rewrite(Contents contents) throws IOException {
    Path staging = path.resolveSibling(path.getFileName() + ".new");
    synchronized (syncing) {
      RecordLog replacement = new RecordLog(staging);
      try {
        replacement.reset();
        contents.appendTo(replacement);
        replacement.sync();
        Files.move(staging, path, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        replacement.close();
        Files.deleteIfExists(staging);
        throw e;
      }
      adopt(replacement);
      syncDirectory();
    }
  }

  @Override
  public synchronized void close() throws IOException {
    file.close();
  }

  private synchronized void adopt(RecordLog replacement) throws IOException {
    RandomAccessFile old = file;
    file = replacement.file;
    length = replacement.length;
    old.close();
  }

  private synchronized long appended() {
    return appended;
  }

  private synchronized long markLength() throws IOException {
    file.seek(SYNCED_LENGTH_AT);
    file.write(ByteBuffer.allocate(Long.BYTES).putLong(length).array());
    return appended;
  }

  private synchronized void reset() throws IOException {
    file.setLength(0);
    file.seek(0);
    file.write(
        ByteBuffer.allocate(HEADER_BYTES)
            .putInt(MAGIC)
            .putInt(VERSION)
            .putLong(HEADER_BYTES)
            .array());
    length = HEADER_BYTES;
    appended++;
  }

  private void recover(Reader reader) throws IOException {
    long size = file.length();
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(Files.newInputStream(path)))) {
      if (size < HEADER_BYTES || in.readInt() != MAGIC || !isSupported(in.readInt())) {
        reset();
        return;
      }
      long promised = in.readLong();
      length = HEADER_BYTES;
      readRecords(in, size, reader);
      intact = length == size && length >= promised;
    }
  }

  private boolean isSupported(int version) {
    if (version > VERSION) {
      throw new BrineException(
          "%s has format %d, from a newer Brine; upgrade, or remove the file"
              .formatted(path, version));
    }
    return version == VERSION;
  }

  private void readRecords(DataInputStream in, long size, Reader reader) throws IOException {
    try {
      while (length < size) {
        int recordSize = in.readInt();
        int expected = in.readInt();
        byte[] record =
            in.readNBytes(recordSize > 0 && recordSize <= size - length ? recordSize : 0);
        if (record.length == 0 || checksum(record) != expected) {
          return;
        }
        reader.read(length, record);
        length += FRAME_BYTES + record.length;
      }
    } catch (EOFException e) {
      // The last record was torn; the length stays before it.
    }
  }

  private void syncDirectory() {
    try (FileChannel directory = FileChannel.open(path.toAbsolutePath().resolveSibling("."))) {
      directory.force(true);
    } catch (IOException e) {
      LoggerFactory.getLogger(RecordLog.class).debug("This platform cannot sync a directory", e);
    }
  }

  private static int checksum(byte[] record) {
    CRC32C crc = new CRC32C();
    crc.update(record);
    return (int) crc.getValue();
  }
}

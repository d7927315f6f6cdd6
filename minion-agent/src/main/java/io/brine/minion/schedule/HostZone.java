package io.brine.minion.schedule;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.ZoneId;
import java.util.List;
import java.util.TimeZone;
import java.util.function.Supplier;

/**
 * The host's present time zone. The JVM finds its default only once, so this has it look again when
 * one of the files that name the zone changes. As at the start, a {@code TZ} variable wins.
 */
public final class HostZone implements Supplier<ZoneId> {
  private final List<Path> files;
  private final Supplier<ZoneId> detection;
  private List<String> stamps;
  private ZoneId zone = ZoneId.systemDefault();

  public HostZone() {
    this(List.of(Path.of("/etc/localtime"), Path.of("/etc/timezone")), HostZone::renewDefault);
  }

  HostZone(List<Path> files, Supplier<ZoneId> detection) {
    this.files = files;
    this.detection = detection;
    this.stamps = stamps(files);
  }

  @Override
  public synchronized ZoneId get() {
    List<String> present = stamps(files);
    if (!present.equals(stamps)) {
      stamps = present;
      zone = detection.get();
    }
    return zone;
  }

  private static ZoneId renewDefault() {
    // The JVM keeps what it found in this property too.
    System.clearProperty("user.timezone");
    TimeZone.setDefault(null);
    return ZoneId.systemDefault();
  }

  private static List<String> stamps(List<Path> files) {
    return files.stream().map(HostZone::stamp).toList();
  }

  /** Of the file that a link leads to; empty if there is none. */
  private static String stamp(Path file) {
    try {
      if (!file.toFile().exists()) {
        return "";
      }
      BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
      return facts.fileKey() + " " + facts.lastModifiedTime().toMillis();
    } catch (IOException beingReplaced) {
      return "";
    }
  }
}

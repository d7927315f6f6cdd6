package io.brine.modules.os;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.brine.modules.admin.StandInHost;
import io.brine.modules.admin.Tools;
import io.brine.sls.value.Dict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The programs here are model-written stand-ins, so nothing is mounted. */
class MountsTest {
  @TempDir Path root;

  @ParameterizedTest
  @CsvSource({
    "UUID=b, ext4, Unmount it first",
    "LABEL=gone, ext4, No device has LABEL=gone",
    "nfs2:/x, nfs, Unmount it first"
  })
  void anotherSourceOnTheMountPointFailsAndLeavesFstabAlone(
      String device, String type, String cause) throws IOException {
    StandInHost host =
        new StandInHost(root, "")
            .program("mount", "")
            .program("findfs", "[ $1 = UUID=b ] && echo /dev/zero");
    String sls = "/proc: {mount.mounted: [device: '%s', fstype: %s, config: %s/fstab]}";

    Dict result = host.apply(sls.formatted(device, type, root)).get("/proc");

    assertThat(result.flag("result")).isFalse();
    assertThat(result.text("comment", "")).contains(cause);
    assertThat(root.resolve("fstab")).doesNotExist();
    assertThat(host.calls("mount")).isEmpty();
  }

  /** Devices that every host has stand for disks, of which null and full make one btrfs. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          UUID=a /m ext4 rw            | /dev/null /m ext4 rw       | true
          PARTLABEL="a" /m ext4 rw     | /dev/null /m ext4 rw       | true
          UUID=a /m ext4 rw            | $R/mapper /m ext4 rw       | true
          UUID=b /m ext4 rw            | /dev/null /m ext4 rw       | false
          UUID=a /m btrfs rw           | /dev/full /m btrfs rw      | true
          /dev/null /m btrfs rw        | /dev/full /m btrfs rw      | true
          UUID=b /m btrfs rw           | /dev/full /m btrfs rw      | false
          /dev/nosuch /m ext4 rw       | /dev/null /m ext4 rw       | false
          UUID=b /m ext4 rw            | systemd-1 /m autofs rw     | true
          LABEL=pool /m zfs rw         | pool /m zfs rw             | true
          NFS1:/x/ /m nfs rw           | nfs1:/x /m nfs4 rw         | true
          nfs2:/x /m nfs rw            | nfs1:/x /m nfs4 rw         | false
          nfs1:/X /m auto rw           | nfs1:/x /m nfs4 rw         | false
          //Files/Docs/ /m cifs rw     | \\134files\\134docs /m cifs rw | true
          //files/other /m cifs rw     | //files/docs /m cifs rw    | false
          none /m tmpfs rw             | tmpfs /m tmpfs rw          | true
          tmpfs /m tmpfs rw            | /dev/null /m ext4 rw       | false
          /dev/ /dev none bind         | udev /dev devtmpfs rw      | true
          $R /dev none bind            | udev /dev devtmpfs rw      | false
          /srv/disk.img /m ext4 loop   | /dev/loop0 /m ext4 rw      | true
          """)
  void aSourceIsKnownUnderAnyOfItsNames(String wanted, String active, boolean same)
      throws IOException {
    Files.createSymbolicLink(root.resolve("mapper"), Path.of("/dev/null"));
    StandInHost host =
        new StandInHost(root, "")
            .program("findfs", "case $1 in *=a) echo /dev/null;; *=b) echo /dev/zero;; esac")
            .program("blkid", "case $5 in /dev/zero) echo b;; *) echo a;; esac");
    MountSource source = new MountSource(new Tools(host.newJob()), entry(wanted));

    Throwable refusal = catchThrowable(() -> source.requireIn(entry(active)));

    if (same) {
      assertThat(refusal).isNull();
    } else {
      assertThat(refusal).hasMessageContaining("Unmount it first");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "UUID=a, /dev/null /m ext4 rw, true",
    "UUID=b, /dev/null /m ext4 rw, false",
    "LABEL=gone, /dev/null /m ext4 rw, false",
    "NFS1:/x/, nfs1:/x /m nfs4 rw, true",
    "nfs2:/x, nfs1:/x /m nfs4 rw, false",
    "other, pool /m zfs rw, false"
  })
  void onlyTheNamedSourceIsOneToUnmount(String device, String active, boolean mounted)
      throws IOException {
    StandInHost host =
        new StandInHost(root, "")
            .program(
                "findfs",
                "case $1 in *=a) echo /dev/null;; *=b) echo /dev/zero;; *) exit 1;; esac");
    MountSource source = new MountSource(new Tools(host.newJob()), entry(device + " /m auto rw"));

    assertThat(source.isIn(entry(active))).isEqualTo(mounted);
  }

  private MountEntry entry(String line) {
    return MountEntry.parse(line.replace("$R", root.toString())).orElseThrow();
  }
}

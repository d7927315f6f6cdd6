package io.brine.modules.grains;

import io.brine.sls.value.Dict;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import io.brine.sls.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The grains of processors, memory, firmware, virtualization and disks. */
final class HardwareGrains {
  private static final String FIRMWARE = "sys/class/dmi/id/";

  private HardwareGrains() {}

  static Dict read(SystemFiles system) {
    Map<String, String> cpu = system.pairs("proc/cpuinfo", ':');
    Map<String, String> memory = system.pairs("proc/meminfo", ':');
    List<String> flags =
        SystemFiles.words(cpu.getOrDefault("flags", cpu.getOrDefault("Features", "")));
    Dict grains =
        new Dict()
            .put("num_cpus", processors(system))
            .put("cpu_model", cpu.getOrDefault("model name", "Unknown"))
            .put("cpu_flags", Value.ofStrings(flags))
            .put("mem_total", mebibytes(memory.getOrDefault("MemTotal", "0")))
            .put("swap_total", mebibytes(memory.getOrDefault("SwapTotal", "0")))
            .put("efi", system.exists("sys/firmware/efi"))
            .put("virtual", hypervisor(system, flags.contains("hypervisor")));
    container(system)
        .ifPresent(kind -> grains.put("virtual", "container").put("virtual_subtype", kind));
    Map<String, String> firmware =
        Map.of(
            "biosversion",
            "bios_version",
            "biosvendor",
            "bios_vendor",
            "biosreleasedate",
            "bios_date",
            "boardname",
            "board_name",
            "manufacturer",
            "sys_vendor",
            "productname",
            "product_name",
            "serialnumber",
            "product_serial",
            "uuid",
            "product_uuid");
    for (Map.Entry<String, String> entry : new TreeMap<>(firmware).entrySet()) {
      if (system.exists(FIRMWARE + entry.getValue())) {
        grains.put(entry.getKey(), system.text(FIRMWARE + entry.getValue()));
      }
    }
    return grains;
  }

  /** Counts ranges such as {@code 0-3,8}. The JVM's own count follows the agent's CPU limit. */
  private static int processors(SystemFiles system) {
    int count = 0;
    for (String range :
        SystemFiles.words(system.text("sys/devices/system/cpu/online").replace(',', ' '))) {
      String[] ends = range.split("-", 2);
      count += Integer.parseInt(ends[ends.length - 1]) - Integer.parseInt(ends[0]) + 1;
    }
    return count > 0 ? count : Runtime.getRuntime().availableProcessors();
  }

  private static long mebibytes(String kibibytes) {
    return Long.parseLong(SystemFiles.words(kibibytes).get(0)) / 1024;
  }

  private static String hypervisor(SystemFiles system, boolean guest) {
    String maker =
        system.text(FIRMWARE + "sys_vendor") + " " + system.text(FIRMWARE + "product_name");
    if (maker.contains("VMware")) {
      return "VMware";
    } else if (maker.contains("VirtualBox")) {
      return "VirtualBox";
    } else if (maker.contains("Xen") || system.exists("proc/xen")) {
      return "xen";
    } else if (!guest && !maker.contains("QEMU") && !maker.contains("KVM")) {
      return "physical";
    } else if (maker.contains("Microsoft")) {
      return "HyperV";
    } else if (maker.contains("Amazon")) {
      return "Nitro";
    } else if (maker.contains("Google")) {
      return "gce";
    }
    return "kvm";
  }

  private static Optional<String> container(SystemFiles system) {
    String declared = system.text("run/systemd/container");
    if (system.exists(".dockerenv") || declared.equals("docker")) {
      return Optional.of("Docker");
    } else if (system.exists("run/.containerenv")) {
      return Optional.of("Podman");
    }
    return declared.isEmpty() || declared.equals("wsl")
        ? Optional.empty()
        : Optional.of(declared.startsWith("lxc") ? "LXC" : declared);
  }

  static Dict disks(SystemFiles system) {
    Seq disks = new Seq();
    Seq solidState = new Seq();
    for (String name : system.names("sys/block")) {
      if (system.exists("sys/block/" + name + "/device")) {
        disks.add(new Str(name));
        if (system.text("sys/block/" + name + "/queue/rotational").equals("0")) {
          solidState.add(new Str(name));
        }
      }
    }
    return new Dict().put("disks", disks).put("ssds", solidState);
  }
}

package io.brine.modules.hosts;

import io.brine.modules.api.Default;
import io.brine.modules.api.Exposed;
import io.brine.modules.api.JobContext;
import io.brine.modules.api.StateResult;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Seq;
import io.brine.sls.value.Str;
import java.io.IOException;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** The states of {@code host}. */
final class HostStates {
  private HostStates() {}

  @Exposed(
      name = "host.present",
      doc = "Gives the name to each address in the hosts file. clean takes it from all others.")
  static StateResult present(
      JobContext job, String name, List<String> ip, @Default("") String comment, boolean clean)
      throws IOException {
    Dict changes = new Dict();
    StringJoiner notes = new StringJoiner("\n");
    List<String> others =
        HostsFile.edit(
            job,
            job.test(),
            hosts -> {
              for (String address : ip) {
                notes.add(
                    add(job, hosts, new HostsFile.Entry(address, List.of(name), comment), changes));
              }
              List<String> stale =
                  hosts.addressesOf(name).stream()
                      .filter(address -> !ip.contains(address))
                      .toList();
              for (String address : clean ? stale : List.<String>of()) {
                hosts.remove(address, name);
                note(changes, "removed", address, name);
                notes.add(
                    job.test()
                        ? "Host " + pair(name, address) + " would be removed"
                        : "Removed host " + pair(name, address));
              }
              return stale;
            });
    StateResult result =
        job.test() && !changes.isEmpty()
            ? StateResult.wouldChange(notes.toString(), changes)
            : StateResult.changed(notes.toString(), changes);
    return clean || others.isEmpty()
        ? result
        : result.withExtra(
            "warnings",
            Seq.of(
                new Str(
                    "Host "
                        + name
                        + " is also present for "
                        + String.join(", ", others)
                        + ". Set 'clean' to True to remove it there.")));
  }

  private static String add(JobContext job, HostsFile hosts, HostsFile.Entry wanted, Dict changes) {
    String name = wanted.names().get(0);
    String address = wanted.address();
    HostsFile.Entry current = hosts.entry(address);
    String note = "Host " + pair(name, address) + " already present";
    if (!wanted.comment().isEmpty() && !wanted.comment().equals(current.comment())) {
      hosts.add(new HostsFile.Entry(address, List.of(), wanted.comment()));
      note(changes, "comment_added", address, wanted.comment());
      note =
          job.test()
              ? "Comment for " + pair(address, wanted.comment()) + " would be added"
              : "Set comment for host " + pair(address, wanted.comment());
    }
    if (!current.names().contains(name)) {
      hosts.add(wanted);
      note(changes, "added", address, name);
      note =
          job.test()
              ? "Host " + pair(name, address) + " would be added"
              : "Added host " + pair(name, address);
    }
    return note;
  }

  private static void note(Dict changes, String kind, String address, String text) {
    changes.put(kind, changes.dict(kind).put(address, Seq.of(new Str(text))));
  }

  private static String pair(String name, String address) {
    return name + " (" + address + ")";
  }

  @Exposed(name = "host.absent", doc = "Takes the name from each address in the hosts file.")
  static StateResult absent(JobContext job, String name, List<String> ip) throws IOException {
    List<String> found =
        HostsFile.edit(
            job,
            job.test(),
            hosts -> {
              List<String> holders = hosts.addressesOf(name).stream().filter(ip::contains).toList();
              holders.forEach(address -> hosts.remove(address, name));
              return holders;
            });
    String comment =
        ip.stream()
            .map(
                address -> {
                  if (!found.contains(address)) {
                    return "Host " + pair(name, address) + " already absent";
                  }
                  return job.test()
                      ? "Host " + pair(name, address) + " needs to be removed"
                      : "Removed host " + pair(name, address);
                })
            .collect(Collectors.joining("\n"));
    if (found.isEmpty()) {
      return StateResult.unchanged(comment);
    }
    return job.test()
        ? StateResult.wouldChange(comment, new Dict())
        : StateResult.changed(comment, new Dict().put("host", name));
  }

  @Exposed(name = "host.only", doc = "Makes hostnames the only names of the address in name.")
  static StateResult only(JobContext job, String name, List<String> hostnames) throws IOException {
    List<String> names = HostsFunctions.words(String.join(" ", hostnames));
    String wanted = String.join(" ", names);
    return HostsFile.edit(
        job,
        job.test(),
        hosts -> {
          String old = String.join(" ", hosts.entry(name).names());
          if (old.equals(wanted)) {
            return StateResult.unchanged(
                "IP address " + name + " already set to \"" + wanted + "\"");
          }
          hosts.set(new HostsFile.Entry(name, names, ""));
          String change = name + " from \"" + old + "\" to \"" + wanted + "\"";
          return job.test()
              ? StateResult.wouldChange("Would change " + change, new Dict())
              : StateResult.changed(
                  "successfully changed " + change,
                  new Dict().put(name, new Dict().put("old", old).put("new", wanted)));
        });
  }
}

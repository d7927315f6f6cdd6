package io.brine.modules.pkg;

import io.brine.modules.admin.Options;
import io.brine.modules.admin.Tools;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fedora's and Red Hat's dnf and rpm. Holds need dnf's versionlock plugin. */
record Dnf(Tools tools) implements PackageManager {
  private static final String FORMAT = "%{name} %{epoch}:%{version}-%{release}\n";
  private static final Pattern LOCK =
      Pattern.compile("^(?:Package name: (\\S+)|([^!#\\s]\\S*)-\\d+:\\S+)$", Pattern.MULTILINE);

  @Override
  public Map<String, String> installed() {
    return newest(tools.run("rpm", "-qa", "--queryformat", FORMAT));
  }

  @Override
  public Map<String, String> residual() {
    return Map.of();
  }

  @Override
  public List<Path> database() {
    return Stream.of("rpmdb.sqlite", "rpmdb.sqlite-wal", "Packages")
        .map(Path.of("/var/lib/rpm")::resolve)
        .toList();
  }

  @Override
  public Map<String, String> candidates(Collection<String> names, @Nullable String fromrepo) {
    return newest(tools.run(query().value("--repo", fromrepo).operands(names).command()));
  }

  @Override
  public List<String> versions(String name) {
    return tools
        .run(query().operand(name).command())
        .lines()
        .map(Tools::fields)
        .filter(fields -> fields.size() == 2)
        .map(fields -> withoutZeroEpoch(fields.get(1)))
        .distinct()
        .toList();
  }

  @Override
  public Map<String, String> upgrades(boolean distribution) {
    return newest(tools.run(query().flag(true, "--upgrades").command()));
  }

  @Override
  public Comparator<String> versionOrder() {
    return Versions::compareRpm;
  }

  @Override
  public String pinned(String name, String version) {
    return name + "-" + version;
  }

  @Override
  public void refresh() {
    tools.run("dnf", "-q", "-y", "makecache", "--refresh");
  }

  @Override
  public void install(List<String> wanted, Choices choices) {
    Options install =
        new Options("dnf", "-y", choices.reinstall() ? "reinstall" : "install", "--best")
            .flag(choices.skipVerify(), "--nogpgcheck")
            .flag(!choices.recommends(), "--setopt=install_weak_deps=False")
            .value("--repo", choices.fromrepo());
    tools.run(install.operands(wanted).command());
  }

  @Override
  public void remove(List<String> names, boolean purge) {
    tools.run(new Options("dnf", "-y", "remove").operands(names).command());
  }

  @Override
  public void upgrade(boolean distribution) {
    tools.run("dnf", "-y", "upgrade");
  }

  @Override
  public Set<String> held() {
    return LOCK.matcher(tools.run("dnf", "-q", "versionlock", "list"))
        .results()
        .map(match -> Objects.requireNonNullElse(match.group(1), match.group(2)))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  @Override
  public void hold(Collection<String> names, boolean held) {
    tools.run(
        new Options("dnf", "-q", "versionlock", held ? "add" : "delete").operands(names).command());
  }

  private static Options query() {
    return new Options("dnf", "-q", "-y", "repoquery", "--queryformat", FORMAT);
  }

  private static Map<String, String> newest(String output) {
    Map<String, String> versions = new TreeMap<>();
    for (String line : output.lines().toList()) {
      List<String> fields = Tools.fields(line);
      if (fields.size() == 2 && !fields.get(0).equals("gpg-pubkey")) {
        versions.merge(
            fields.get(0),
            withoutZeroEpoch(fields.get(1)),
            (one, other) -> Versions.compareRpm(one, other) >= 0 ? one : other);
      }
    }
    return versions;
  }

  private static String withoutZeroEpoch(String version) {
    return version.replaceFirst("^(0|\\(none\\)):", "");
  }
}

package io.brine.modules.cases;

import io.brine.modules.process.ShellWords;
import io.brine.sls.value.Dict;
import io.brine.sls.value.Json;
import io.brine.sls.value.Seq;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One case, and the temporary directory that it runs in. */
final class CaseFile {
  private static final Pattern HEADER = Pattern.compile("(?md)^-- (\\S.*) --\n");
  private static final List<String> CONFIG =
      List.of(
          "id: web01.example.test",
          "master: 127.0.0.1",
          "file_client: local",
          "root_dir: @ROOT@/root",
          "file_roots: {base: [@ROOT@/states]}",
          "pillar_roots: {base: [@ROOT@/pillar]}",
          "grains: {os: Ubuntu, os_family: Debian, osrelease: '22.04', osmajorrelease: 22,"
              + " oscodename: jammy, osfinger: Ubuntu-22.04, kernel: Linux, num_cpus: 4,"
              + " mem_total: 8192, roles: [web, cache], site: {dc: ams1, rack: 12}}");

  private final Map<String, String> sections = new LinkedHashMap<>();
  private final Path root;

  CaseFile(Path file, Path root) throws IOException {
    this.root = root;
    String text = Files.readString(file);
    String[] bodies = HEADER.split(text, -1);
    Matcher header = HEADER.matcher(text);
    for (int i = 1; header.find(); i++) {
      sections.put(header.group(1), bodies[i]);
    }
  }

  Path configDirectory() {
    return root.resolve("etc");
  }

  Seq expectations() {
    return Json.parseSeq(sections.get("expect"));
  }

  List<Step> steps() {
    List<Step> steps = new ArrayList<>();
    for (String line : sections.get("run").lines().filter(text -> !text.isBlank()).toList()) {
      if (line.startsWith(" ")) {
        steps.get(steps.size() - 1).checks().add(ShellWords.split(line));
      } else {
        steps.add(new Step(line, new ArrayList<>()));
      }
    }
    return steps;
  }

  String expand(String text) {
    return text.replace("@WORK@", root + "/work").replace("@ROOT@", root.toString());
  }

  String contract(String text) {
    return text.replace(root + "/work", "@WORK@").replace(root.toString(), "@ROOT@");
  }

  void setUp() throws IOException {
    for (String name : List.of("etc", "root", "states", "pillar", "work")) {
      Files.createDirectory(root.resolve(name));
    }
    String extra = sections.getOrDefault("minion", "");
    String kept =
        CONFIG.stream()
            .filter(
                line -> !("\n" + extra).contains("\n" + line.substring(0, line.indexOf(':') + 1)))
            .collect(Collectors.joining("\n", "", "\n"));
    write(List.of("etc/minion"), kept + extra);
    for (Map.Entry<String, String> section : sections.entrySet()) {
      if (!Set.of("minion", "run", "expect").contains(section.getKey())) {
        write(List.of(section.getKey().split(" +", -1)), section.getValue());
      }
    }
  }

  private void write(List<String> header, String body) throws IOException {
    Path path = root.resolve(header.get(0));
    List<String> flags = header.subList(1, header.size());
    String text = expand(body);
    Files.createDirectories(header.get(0).endsWith("/") ? path : path.getParent());
    if (flags.contains("link")) {
      Files.createSymbolicLink(path, Path.of(text.strip()));
    } else if (flags.contains("base64")) {
      Files.write(path, Base64.getMimeDecoder().decode(text));
    } else if (!Files.isDirectory(path)) {
      text = flags.contains("noeol") ? text.replaceFirst("\n\\z", "") : text;
      text = flags.contains("crlf") ? text.replace("\n", "\r\n") : text;
      Files.writeString(path, (flags.contains("bom") ? "\uFEFF" : "") + text);
    }
    for (String flag : flags) {
      if (flag.startsWith("mode=")) {
        Files.setAttribute(
            path, "unix:mode", Integer.parseInt(flag.substring("mode=".length()), 8));
      }
    }
  }

  /** Every path under the work directory, with its mode and content. */
  Dict snapshot() throws IOException {
    Path work = root.resolve("work");
    Dict files = new Dict();
    try (Stream<Path> paths = Files.walk(work)) {
      for (Path path : paths.skip(1).toList()) {
        files.put(
            work.relativize(path) + (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS) ? "/" : ""),
            describe(path));
      }
    }
    return files;
  }

  private Dict describe(Path path) throws IOException {
    if (Files.isSymbolicLink(path)) {
      return new Dict().put("link", contract(Files.readSymbolicLink(path).toString()));
    }
    Dict entry =
        new Dict()
            .put("mode", "%04o".formatted((int) Files.getAttribute(path, "unix:mode") & 07777));
    try {
      return Files.isDirectory(path) ? entry : entry.put("text", contract(Files.readString(path)));
    } catch (CharacterCodingException e) {
      return entry.put("base64", Base64.getEncoder().encodeToString(Files.readAllBytes(path)));
    }
  }
}

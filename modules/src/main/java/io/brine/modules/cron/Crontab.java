package io.brine.modules.cron;

import io.brine.modules.admin.Tools;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A user's crontab in the layout that Salt writes, so that either can manage it after the other.
 * Lines above Salt's marker, and managed lines that it does not understand, are kept as they are.
 */
final class Crontab {
  static final String MARKER = "# Lines below here are managed by Salt, do not edit";
  private static final String IDENTIFIER = "SALT_CRON_IDENTIFIER:";
  private static final String DISABLED = "#DISABLED#";
  private static final Pattern JOB =
      Pattern.compile("(" + DISABLED + ")?\\s*(@\\w+|[\\d*]\\S*(?:\\s+\\S+){4})\\s+(.+)");

  /** A managed job. Its time is five fields, or a word such as {@code @daily}. */
  record Job(String time, String command, String identifier, String comment, boolean disabled) {
    List<String> lines() {
      List<String> lines = new ArrayList<>();
      String heading =
          (comment + (identifier.isEmpty() ? "" : " " + IDENTIFIER + identifier)).strip();
      heading.lines().forEach(line -> lines.add("# " + line));
      lines.add((disabled ? DISABLED : "") + time + " " + command);
      return lines;
    }
  }

  private final List<String> unmanaged = new ArrayList<>();
  private final List<String> settings = new ArrayList<>();
  private final List<Job> jobs = new ArrayList<>();

  Crontab(String text) {
    List<String> lines = text.lines().toList();
    int marker = lines.indexOf(MARKER);
    unmanaged.addAll(marker < 0 ? lines : lines.subList(0, marker));
    List<String> comments = new ArrayList<>();
    for (String line : marker < 0 ? List.<String>of() : lines.subList(marker + 1, lines.size())) {
      Matcher job = JOB.matcher(line);
      if (job.matches()) {
        jobs.add(job(job, comments));
        comments.clear();
      } else if (line.startsWith("#")) {
        comments.add(line);
      } else if (!line.isBlank()) {
        settings.addAll(comments);
        settings.add(line);
        comments.clear();
      }
    }
    settings.addAll(comments);
  }

  private static Job job(Matcher line, List<String> comments) {
    String heading =
        comments.stream()
            .map(comment -> comment.replaceFirst("^# ?", ""))
            .collect(Collectors.joining("\n"));
    int at = heading.indexOf(IDENTIFIER);
    return new Job(
        String.join(" ", Tools.fields(line.group(2))),
        line.group(3),
        at < 0 ? "" : heading.substring(at + IDENTIFIER.length()).strip(),
        (at < 0 ? heading : heading.substring(0, at)).strip(),
        line.group(1) != null);
  }

  List<Job> jobs() {
    return Collections.unmodifiableList(jobs);
  }

  /** The job with this identifier, or else one with this command that has none. */
  Optional<Job> find(String identifier, String command) {
    return jobs.stream()
        .filter(job -> !identifier.isEmpty() && job.identifier().equals(identifier))
        .findFirst()
        .or(
            () ->
                jobs.stream()
                    .filter(job -> job.identifier().isEmpty() && job.command().equals(command))
                    .findFirst());
  }

  void put(@Nullable Job old, Job job) {
    if (old == null) {
      jobs.add(job);
    } else {
      jobs.set(jobs.indexOf(old), job);
    }
  }

  void remove(Job job) {
    jobs.remove(job);
  }

  Optional<String> variable(String name) {
    return settings.stream()
        .filter(line -> sets(line, name))
        .map(line -> line.substring(line.indexOf('=') + 1).strip())
        .findFirst();
  }

  /** Null removes the variable. */
  void setVariable(String name, @Nullable String value) {
    settings.removeIf(line -> sets(line, name));
    if (value != null) {
      settings.add(name + "=" + value);
    }
  }

  private static boolean sets(String line, String name) {
    return line.matches("\\s*" + Pattern.quote(name) + "\\s*=.*");
  }

  String text() {
    return Stream.of(
            unmanaged.stream(),
            Stream.of(MARKER),
            settings.stream(),
            jobs.stream().flatMap(job -> job.lines().stream()))
        .flatMap(lines -> lines)
        .map(line -> line + "\n")
        .collect(Collectors.joining());
  }
}

package io.brine.modules.cron;

import io.brine.modules.admin.Tools;
import io.brine.modules.api.Default;
import io.brine.modules.api.InvocationException;
import io.brine.sls.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * When a cron job runs. A field may be {@code random} or {@code random:LOW:HIGH}, which is drawn
 * once and then kept.
 */
record CronTime(
    @Default("*") String minute,
    @Default("*") String hour,
    @Default("*") String daymonth,
    @Default("*") String month,
    @Default("*") String dayweek,
    @Nullable String special) {
  private static final List<String> RANGES = List.of("0:59", "0:23", "1:28", "1:12", "0:6");
  private static final Pattern RANDOM = Pattern.compile("random:(\\d{1,2}):(\\d{1,2})");

  /** The time as a crontab has it, given what the job has now. */
  String over(String current) {
    if (special != null) {
      return checked(special, "@[a-z]+");
    }
    List<String> wanted = List.of(minute, hour, daymonth, month, dayweek);
    List<String> now = Tools.fields(current);
    List<String> fields = new ArrayList<>();
    for (int at = 0; at < wanted.size(); at++) {
      String field = wanted.get(at).toLowerCase(Locale.ROOT);
      Matcher random = RANDOM.matcher(field.equals("random") ? "random:" + RANGES.get(at) : field);
      if (!random.matches()) {
        fields.add(checked(field, "[\\w*/,~-]+"));
      } else if (now.size() == wanted.size() && now.get(at).matches("\\d+")) {
        fields.add(now.get(at));
      } else {
        fields.add(draw(Integer.parseInt(random.group(1)), Integer.parseInt(random.group(2))));
      }
    }
    return String.join(" ", fields);
  }

  private static String draw(int one, int other) {
    return Integer.toString(
        ThreadLocalRandom.current().nextInt(Math.min(one, other), Math.max(one, other) + 1));
  }

  private static String checked(String field, String form) {
    if (!field.matches(form)) {
      throw new InvocationException(Value.of(field).repr() + " is not a valid time for cron");
    }
    return field;
  }
}

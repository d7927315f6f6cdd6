package io.brine.modules.account;

import io.brine.modules.api.Default;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What {@code user.present} asks for. A part that is null is left as it is. */
record UserSpec(
    String name,
    @Nullable Integer uid,
    @Nullable String gid,
    Membership membership,
    @Nullable String home,
    @Nullable String shell,
    Gecos gecos,
    Password password,
    Ageing ageing,
    Creation creation,
    boolean allowUidChange,
    boolean allowGidChange) {
  record Membership(
      @Nullable List<String> groups,
      @Nullable List<String> optionalGroups,
      @Default("true") boolean removeGroups) {}

  record Gecos(
      @Nullable String fullname,
      @Nullable String roomnumber,
      @Nullable String workphone,
      @Nullable String homephone,
      @Nullable String other) {
    /** The five fields, with those that are not asked for as they are now. */
    List<String> over(List<String> current) {
      List<@Nullable String> wanted =
          Arrays.asList(fullname, roomnumber, workphone, homephone, other);
      return IntStream.range(0, wanted.size())
          .mapToObj(at -> Objects.requireNonNullElse(wanted.get(at), current.get(at)))
          .toList();
    }
  }

  record Password(
      @Nullable String password,
      boolean hashPassword,
      @Default("true") boolean enforcePassword,
      boolean emptyPassword) {}

  record Ageing(
      @Nullable Long date,
      @Nullable Long mindays,
      @Nullable Long maxdays,
      @Nullable Long warndays,
      @Nullable Long inactdays,
      @Nullable Long expire) {
    /** By the names of the shadow fields. */
    Map<String, Long> wanted() {
      List<@Nullable Long> values =
          Arrays.asList(date, mindays, maxdays, warndays, inactdays, expire);
      Map<String, Long> wanted = new LinkedHashMap<>();
      for (int at = 0; at < values.size(); at++) {
        Long value = values.get(at);
        if (value != null) {
          wanted.put(AccountDatabase.SHADOW.get(at + 1), value);
        }
      }
      return wanted;
    }
  }

  record Creation(
      @Default("true") boolean createhome,
      boolean system,
      @Default("true") boolean unique,
      @Nullable Boolean usergroup,
      boolean nologinit) {}
}

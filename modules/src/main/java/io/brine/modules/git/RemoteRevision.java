package io.brine.modules.git;

import io.brine.sls.BrineException;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code rev} means on a remote.
 *
 * @param commit its hash, which may be abbreviated if the user gave a hash
 * @param name the branch or the tag; else empty
 */
record RemoteRevision(Kind kind, String commit, String name) {
  enum Kind {
    BRANCH,
    TAG,
    COMMIT,
    NOTHING
  }

  private static final String HEADS = "refs/heads/";

  static RemoteRevision resolve(Map<String, String> refs, String rev) {
    String branch = rev.equals("HEAD") ? refs.getOrDefault("ref:HEAD", "").replace(HEADS, "") : rev;
    String tip = refs.get(HEADS + branch);
    if (tip != null) {
      return new RemoteRevision(Kind.BRANCH, tip, branch);
    }
    String tagged = refs.getOrDefault("refs/tags/" + rev + "^{}", refs.get("refs/tags/" + rev));
    if (tagged != null) {
      return new RemoteRevision(Kind.TAG, tagged, rev);
    }
    if (rev.equals("HEAD")) {
      return new RemoteRevision(
          refs.containsKey(rev) ? Kind.COMMIT : Kind.NOTHING, refs.getOrDefault(rev, ""), "");
    }
    if (rev.matches("\\p{XDigit}{4,64}")) {
      return new RemoteRevision(Kind.COMMIT, rev.toLowerCase(Locale.ROOT), "");
    }
    throw new BrineException("No revision matching '" + rev + "' exists in the remote repository");
  }

  boolean isAt(@Nullable String local) {
    return kind == Kind.NOTHING ? local == null : local != null && local.startsWith(commit);
  }

  String describe(String remote) {
    String shortHash = commit.substring(0, Math.min(7, commit.length()));
    return switch (kind) {
      case BRANCH -> remote + "/" + name + " (" + shortHash + ")";
      case TAG -> "tag '" + name + "'";
      case COMMIT, NOTHING -> shortHash;
    };
  }
}

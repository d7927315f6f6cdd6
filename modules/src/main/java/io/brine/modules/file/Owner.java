package io.brine.modules.file;

import io.brine.modules.api.JobContext;
import io.brine.modules.fs.Accounts;
import io.brine.modules.fs.Mode;
import io.brine.modules.fs.Permissions;
import org.jspecify.annotations.Nullable;

/** The arguments that name an owner. {@code owner} is an old spelling of {@code user}. */
record Owner(@Nullable String user, @Nullable String group, @Nullable String owner) {
  /** In test mode an account may be missing, since an earlier state may be about to make it. */
  Permissions permissions(JobContext job, @Nullable Mode mode) {
    Permissions permissions = new Permissions(user == null ? owner : user, group, mode);
    if (!job.test()) {
      permissions.requireAccounts();
    }
    return permissions;
  }

  /** The same, for the states that default to the minion's user and the owner's primary group. */
  Permissions permissionsOrOwn(JobContext job, @Nullable Mode mode) {
    Permissions given = permissions(job, mode);
    String name = given.user() == null ? Accounts.currentUser().name() : given.user();
    String primary =
        Accounts.USERS
            .find(name)
            .map(account -> Accounts.GROUPS.name(account.primaryGroup()))
            .orElse(null);
    return given.or(new Permissions(name, primary, null));
  }
}

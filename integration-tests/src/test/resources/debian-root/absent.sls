tree: pkg.unheld
tools:
  pkg.purged: [{pkgs: [tree, figlet]}]
report:
  cron.absent: [{user: ada}]
ada:
  user.absent: [{purge: True}]
operators: group.absent
greeter:
  alternatives.remove: [{path: /usr/bin/hello}]
/mnt/with space:
  mount.unmounted: [{persist: True}]
deb file:/srv/repo ./: pkgrepo.absent

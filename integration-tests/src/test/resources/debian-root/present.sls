tools:
  pkg.installed:
    - pkgs: [cron, tree, {hello: '>=2'}, python3-venv, tzdata]
    - install_recommends: False
tree: pkg.held
figlet: pkg.latest
operators:
  group.present: [{gid: 4100}]
ada:
  user.present:
    - uid: 4101
    - fullname: Ada, of the night shift
    - shell: /bin/bash
    - home: /home/ada
    - groups: [operators]
    - optional_groups: [nosuch]
    - password: not-a-real-password
    - hash_password: True
    - maxdays: 90
reviewers:
  group.present: [{members: [root]}]
report:
  cron.present: [{user: ada}, {special: '@daily'}, {comment: Daily report}]
MAILTO:
  cron.env_present: [{user: ada}, {value: ops}]
Europe/Oslo: timezone.system
greeter:
  alternatives.install: [{link: /usr/local/bin/greeter}, {path: /usr/bin/hello}, {priority: 10}]
/mnt/with space:
  mount.mounted: [{device: tmpfs}, {fstype: tmpfs}, {opts: 'noexec,size=1m'}, {mkmnt: True}]
/srv/repo/Packages:
  file.managed: [{contents: ''}, {makedirs: True}]
deb [trusted=yes] file:/srv/repo ./:
  pkgrepo.managed: [{file: /etc/apt/sources.list.d/local.list}, {refresh: False}, {key_text: not a key}, {signedby: /etc/apt/keyrings/local.gpg}]
/srv/env:
  virtualenv.managed: [{python: /usr/bin/python3}]
setuptools:
  pip.removed: [{bin_env: /srv/env}]

#!/bin/sh
# Runs as process 1 of new mount and PID namespaces. It lays a tmpfs over this machine's root, so that
# all that the tests change, and every process that they start, is gone when standard input closes.
set -eu
work=$1
mount -t tmpfs tmpfs "$work"
mkdir "$work/upper" "$work/scratch" "$work/root"
mount -t overlay overlay -o "lowerdir=/,upperdir=$work/upper,workdir=$work/scratch" "$work/root"
mount -t proc proc "$work/root/proc"
mount --rbind /dev "$work/root/dev"
mount -t tmpfs tmpfs "$work/root/run"
mkdir "$work/root/run/lock"
# These may be mounts of their own, which an overlay does not show.
for path in "$2" "$3" /etc/resolv.conf /etc/hosts; do
  mount --rbind -o ro "$path" "$work/root$path"
done
# A package must not start its service on this machine's public addresses.
printf '#!/bin/sh\nexit 101\n' > "$work/root/usr/sbin/policy-rc.d"
chmod +x "$work/root/usr/sbin/policy-rc.d"
exec chroot "$work/root" sh -c 'echo ready; read -r line || true'

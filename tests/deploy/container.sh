#!/bin/bash
# Boot a system with no network, whose changes vanish: container.sh CGROUP ROOT SHARED. Needs root.
# It sees the folder SHARED, read-only, as /mnt, and of this machine's cgroups only CGROUP.
set -eu
echo $$ >"$1/cgroup.procs"
# shellcheck disable=SC2016 # the inner shell expands them
exec unshare --cgroup --pid --mount --fork --kill-child --mount-proc bash -ec '
    mount -t tmpfs tmpfs /run
    mount -t cgroup2 none /sys/fs/cgroup
    exec systemd-nspawn --quiet --boot --keep-unit --register=no --link-journal=no --console=passive \
        --private-network --volatile=overlay --machine=station --directory="$1" --bind-ro="$2:/mnt"' - "$2" "$3"

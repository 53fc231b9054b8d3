#!/bin/bash
# Run a user's systemd that sees only its own processes, /run and network: user_systemd.sh CGROUP FOLDER.
# Units come from FOLDER/units, and FOLDER/run stands for /run. Needs root.
set -eu
echo $$ >"$1/cgroup.procs"
export HOME=$2 XDG_RUNTIME_DIR=$2/run SYSTEMD_UNIT_PATH=$2/units:
mkdir "$XDG_RUNTIME_DIR"
exec unshare --cgroup --pid --mount --net --fork --kill-child --mount-proc bash -ec '
    mount -t tmpfs tmpfs /run
    mount -t cgroup2 none /sys/fs/cgroup
    mkdir -p /run/systemd/system
    /lib/systemd/systemd --user --unit=basic.target &
    wait'

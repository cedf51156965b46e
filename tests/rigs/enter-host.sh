#!/bin/sh
# Usage: enter-host.sh [-OPTION...] HOST COMMAND...
# Stands in for ssh: runs a shell command in the network namespace HOST, under that host name and
# with a /dev/shm and a /sys of its own.
set -eu
while [ "${1#-}" != "$1" ]; do shift; done
host=$1
shift
# shellcheck disable=SC2016 # expanded by the inner shell
exec nsenter --net="$RIG_HOSTS/$host" unshare --uts --ipc --mount \
    sh -ec 'hostname "$1"; mount -t tmpfs tmpfs /dev/shm; mount -t sysfs sysfs /sys
        exec sh -c "$2"' sh "$host" "$*"

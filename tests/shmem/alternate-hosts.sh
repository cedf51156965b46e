#!/bin/sh
# alternate-hosts.sh HOSTS COMMAND...: under pealrun --nodes, deals the PEs out to hosts in turn.
export PEAL_NODE=$((PMI_RANK % $1))
shift
exec "$@"

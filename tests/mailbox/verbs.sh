#!/bin/bash
# Usage: verbs.sh GUEST-CACHE MAILBOX-TESTS PEAL-BENCH
# The mailbox, and the benchmark's three ways to learn of a message, over Soft-RoCE in a guest.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
tests=$2 bench=$3
[[ $1 == in-guest ]] || exec "$here/../rigs/guest.sh" "$1" 300 bash "$here/verbs.sh" in-guest "${@:2}"

# Without this, UCX 1.13 hangs while it connects on this device.
export UCX_UD_VERBS_ETH_DGID_CHECK=n
# Filling UCX's usual queues takes an emulated machine seconds for each connection.
export UCX_RC_VERBS_RX_QUEUE_LEN=256 UCX_UD_VERBS_RX_QUEUE_LEN=256
counters=/sys/class/infiniband/rxe0/ports/1/hw_counters
echo 0 >$counters/lifespan

over_roce() {
    local before
    before=$(<$counters/sent_pkts)
    "$@"
    (($(<$counters/sent_pkts) - before > 100))
}

# The mailbox is given only an address, and must find the device itself.
MAILBOX_HOST=192.0.2.1 over_roce "$tests" rdma 'messages.every_size_*' 'messages.requests_*' \
    'messages.sleepers_*' 'messages.a_sender_*' 'events.a_client_*' 'kill.a_client_*' \
    'endings.replies_*' 'discards.both_sides_*' 'discards.*_the_hang_up_*'
UCX_TLS=rc_verbs,ud_verbs UCX_NET_DEVICES=rxe0:1 over_roce "$bench" mailbox --clients 65 \
    --case 'notify/*,offsets-sse2/*,flags-sse2/*' --rounds 1 --time 20 --no-floor --no-progress

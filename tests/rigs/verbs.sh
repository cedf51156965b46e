#!/bin/bash
# Usage: verbs.sh [PATTERN]
# The put, get, atomic and aggregation tests over RDMA verbs: two PEs, each a host of its own, in
# a guest with Soft-RoCE. A pattern selects among the aggregation cases.
set -euo pipefail
rigs=$(cd "$(dirname "$0")" && pwd)

if [[ ${1-} != in-guest ]]; then
    exec "$rigs/guest.sh" "$BUILD_DIR/guest" 720 \
        env PEALRUN="$PEALRUN" SUITES="$SUITES" CASES="${1:-*}" bash "$rigs/verbs.sh" in-guest
fi

# Without the last, UCX 1.13 hangs while it connects on this device.
export UCX_TLS=rc_verbs,ud_verbs UCX_NET_DEVICES=rxe0:1 UCX_UD_VERBS_ETH_DGID_CHECK=n
counter=/sys/class/infiniband/rxe0/ports/1/hw_counters/sent_pkts
echo 0 >"${counter%/*}/lifespan"

# run_suite SUITE [PATTERN]
run_suite() {
    before=$(<$counter) start=$SECONDS
    # shellcheck disable=SC2016 # expanded by each PE; --nodes would force TCP
    timeout -k 5 300 "$PEALRUN" -n 2 sh -c 'PEAL_NODE=$PMI_RANK exec "$@"' sh "$SUITES" "$@"
    packets=$(($(<$counter) - before))
    echo "$1: $packets RoCE packets in $((SECONDS - start)) s"
    ((packets > 1000))
}

run_suite core
run_suite aggregate "$CASES"

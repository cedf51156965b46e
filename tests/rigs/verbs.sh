#!/bin/bash
# The put, get, atomic and aggregation tests over RDMA verbs: two PEs, each a host of its own, in
# a guest with Soft-RoCE.
set -euo pipefail
rigs=$(cd "$(dirname "$0")" && pwd)

if [[ ${1-} != in-guest ]]; then
    exec "$rigs/guest.sh" "$BUILD_DIR/guest" 720 \
        env PEALRUN="$PEALRUN" SUITES="$SUITES" bash "$rigs/verbs.sh" in-guest
fi

# Without the last, UCX 1.13 hangs while it connects on this device.
export UCX_TLS=rc_verbs,ud_verbs UCX_NET_DEVICES=rxe0:1 UCX_UD_VERBS_ETH_DGID_CHECK=n
counter=/sys/class/infiniband/rxe0/ports/1/hw_counters/sent_pkts
echo 0 >"${counter%/*}/lifespan"

for suite in core aggregate; do
    before=$(<$counter) start=$SECONDS
    # shellcheck disable=SC2016 # expanded by each PE; --nodes would force TCP
    timeout -k 5 300 "$PEALRUN" -n 2 sh -c 'PEAL_NODE=$PMI_RANK exec "$@"' sh "$SUITES" $suite
    packets=$(($(<$counter) - before))
    echo "$suite: $packets RoCE packets in $((SECONDS - start)) s"
    ((packets > 1000))
done

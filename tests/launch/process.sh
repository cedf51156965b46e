#!/bin/bash
# Peal leaves the process as it found it, under each launcher, on one host and on two.
# shellcheck disable=SC2016 # the PEs expand the quoted variables
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
# shellcheck source=tests/launch/launchers.sh
source "$SOURCE_DIR/tests/launch/launchers.sh"

unchanged_under() {
    for state in plain custom; do
        expect 0 "$@" "$SNAPSHOT" $state
        silent
        [[ ! -s out ]] || fail "something was printed" # as UCX's warnings are
    done
}

unchanged_on_two_hosts_under() {
    need_ucx
    export UCX_TLS=tcp UCX_NET_DEVICES=lo
    unchanged_under "$@" -n 2 sh -c 'PEAL_NODE=${PMIX_RANK-$PMI_RANK} exec "$0" "$@"'
}

test_alone() {
    unchanged_under env
}

test_pealrun() {
    unchanged_under "$PEALRUN" -n 2
    unchanged_on_two_hosts_under "$PEALRUN"
}

test_hydra() {
    need_hydra
    unchanged_under "${hydra[@]}" -n 2
    unchanged_on_two_hosts_under "${hydra[@]}"
}

test_mpirun() {
    need_mpirun
    need_pmix
    unchanged_under "${mpirun[@]}" -n 2
    unchanged_on_two_hosts_under "${mpirun[@]}"
}

# The name of an RDMA port makes Peal guess that TCP is not used.
test_tcp_is_tuned_without_variables() {
    need_ucx
    for devices in lo lo,absent:1; do
        expect 0 env UCX_TLS=tcp UCX_NET_DEVICES=$devices UCX_LOG_LEVEL=debug "$PEALRUN" -n 2 \
            sh -c 'PEAL_NODE=$PMI_RANK exec "$PROGRAM" init exchange'
        grep -q 'UCX  *DEBUG' out || skip "this UCX was built without its debugging log"
        same "$(grep -c 'apply.* \(TCP_\)\?TX_SEG_SIZE=65K' out)" 2
    done
}

"$1"

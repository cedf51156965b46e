#!/usr/bin/env bash
# exits.sh CASE PROGRAM PEALRUN: a job that cannot go on ends, non-zero, and says why.
# The cases whose names end in "nodes" need UCX.
set -euo pipefail

name=$1 program=$2 pealrun=$3

# expect STATUS PATTERN ARGUMENT...: both are regular expressions, and the rest is for pealrun.
expect() {
    local wanted=$1 pattern=$2 status=0
    shift 2
    output=$(timeout -k 5 30 "$pealrun" "$@" </dev/null 2>&1) || status=$?
    if [[ ! $status =~ ^($wanted)$ || ! $output =~ $pattern ]]; then
        printf '%s: status %s; wanted %s and output like "%s", got:\n%s\n' \
            "$*" "$status" "$wanted" "$pattern" "$output"
        exit 1
    fi
}

test_failure_with_a_finalizing_handler() {
    expect 3 'PE 2' -n 3 "$@" "$program" failure_with_a_finalizing_handler
}

test_failure_with_a_finalizing_handler_on_nodes() {
    test_failure_with_a_finalizing_handler --nodes 2
}

test_killed_on_nodes() {
    expect 137 'PE 1.*[Kk]illed' -n 2 --nodes 2 "$program" killed
    expect 137 'PE 4.*[Kk]illed' -n 5 --nodes 2 "$program" killed
}

test_stopped_on_nodes() {
    PEAL_LINK_TIMEOUT=1 expect 1 'peal: PE 0: .*PE 1.*PEAL_LINK_TIMEOUT' \
        -n 2 --nodes 2 "$program" stopped
}

test_busy_is_not_stopped_on_nodes() {
    PEAL_LINK_TIMEOUT=1 expect 0 '^$' -n 2 --nodes 2 "$program" busy
}

# pealrun --nodes would name a device that works. With "self", UCX starts but reaches nobody.
test_no_usable_device_on_nodes() {
    for transports in tcp tcp,self; do
        # shellcheck disable=SC2016 # each PE's own shell expands these
        UCX_TLS=$transports UCX_NET_DEVICES=absent0 \
            expect 1 'peal: PE [01]: [^'$'\n'']*device[^'$'\n'']*UCX_NET_DEVICES=absent0' \
            -n 2 sh -c 'PEAL_NODE=$PMI_RANK exec "$0" plain' "$program"
        if [[ $output == *started* ]]; then
            printf 'the job started:\n%s\n' "$output"
            exit 1
        fi
    done
}

"test_$name"

#!/bin/bash
# Usage: exits.sh PROGRAM CASE
# A job that cannot go on ends with a failure, and says why.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
program=$1

# job STATUS PATTERN PEALRUN-ARGUMENT...
job() {
    expect "$1" "$PEALRUN" "${@:3}" </dev/null
    [[ $(output) =~ $2 ]] || fail "the output does not match: $2"
}

test_failure_with_a_finalizing_handler() {
    job 3 'PE 2' -n 3 "$@" "$program" failure_with_a_finalizing_handler
}

test_failure_with_a_finalizing_handler_on_nodes() {
    test_failure_with_a_finalizing_handler --nodes 2
}

test_killed_on_nodes() {
    job 137 'PE 1.*[Kk]illed' -n 2 --nodes 2 "$program" killed
    job 137 'PE 4.*[Kk]illed' -n 5 --nodes 2 "$program" killed
}

test_stopped_on_nodes() {
    PEAL_LINK_TIMEOUT=1 job 1 'peal: PE 0: .*PE 1.*PEAL_LINK_TIMEOUT' \
        -n 2 --nodes 2 "$program" stopped
}

test_busy_is_not_stopped_on_nodes() {
    PEAL_LINK_TIMEOUT=1 job 0 '^$' -n 2 --nodes 2 "$program" busy
}

# pealrun --nodes would name a device that works. With "self", UCX starts but reaches nobody.
test_no_usable_device_on_nodes() {
    for transports in tcp tcp,self; do
        # shellcheck disable=SC2016 # each PE's own shell expands these
        UCX_TLS=$transports UCX_NET_DEVICES=absent0 \
            job 1 'peal: PE [01]: [^'$'\n'']*device[^'$'\n'']*UCX_NET_DEVICES=absent0' \
            -n 2 sh -c 'PEAL_NODE=$PMI_RANK exec "$0" plain' "$program"
        output_lacks started
    done
}

"$2"

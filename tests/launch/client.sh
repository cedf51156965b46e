#!/bin/bash
# The launch layer: alone, under pealrun, and under MPICH's launcher.
# shellcheck disable=SC2016 # the PEs expand the quoted variables
# shellcheck source=tests/launch/harness.sh
source "$(dirname "$0")/harness.sh"

test_alone() {
    expect 0 "$PROBE" exchange none
    expect 1 "$PROBE" unpublished
    said 'PE 0 has not published "absent"'
}

test_variables_without_a_socket() {
    for descriptor in 1 57 nonsense; do
        expect 0 env PMI_FD=$descriptor PMI_RANK=1 PMI_SIZE=2 "$PROBE" exchange none
    done
}

test_children_do_not_speak_for_the_pe() {
    expect 0 "$PEALRUN" -n 2 "$PROBE" children
    printed '0 of 2' '1 of 2'
}

test_programs_in_sequence() {
    expect 0 "$PEALRUN" -n 2 sh -c 'exec 3>&1 4>&1 5>&1 6>&1 7>&1 8>&1 9>&1
        "$PROBE" ring && "$PROBE" ring'
    printed '0 of 2' '1 of 2' '0 of 2' '1 of 2'
}

test_bad_rank() {
    expect 1 "$PEALRUN" -n 1 env PMI_RANK=1 "$PROBE" ring
    grep -q 'PMI_RANK is 1, not a number from 0 to 0' err || fail "no explanation"
}

test_notices_a_lost_launcher() {
    start "$PEALRUN" -n 1 sh -c '"$PROBE" outlive log; true'
    eventually has_lines 1 log
    kill -KILL "$background"
    finish 137
    eventually has_lines 2 log
    same "$(tail -n 1 log)" gone
}

test_hydra() {
    command -v mpiexec.hydra >/dev/null || skip "mpiexec.hydra is not installed"
    local hydra=(mpiexec.hydra -launcher fork -iface lo -hosts 127.0.0.1)
    expect 0 "${hydra[@]}" -n 3 "$PROBE" exchange PMI-1
    expect 0 "${hydra[@]}" -n 2 "$PROBE" children
    printed '0 of 2' '1 of 2'
    expect 7 "${hydra[@]}" -n 2 "$PROBE" abort 7
    expect 0 "${hydra[@]}" -n 2 "$PROBE" abort 0
}

"$1"

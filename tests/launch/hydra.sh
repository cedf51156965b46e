#!/bin/bash
# Jobs on this host under MPICH's launcher, which speaks PMI-1.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
# shellcheck source=tests/launch/launchers.sh
source "$SOURCE_DIR/tests/launch/launchers.sh"

need_hydra

test_launch_layer() {
    expect 0 "${hydra[@]}" -n 3 "$PROBE" exchange PMI-1
    expect 0 "${hydra[@]}" -n 3 "$PROBE" get-in-fence flag
    expect 0 "${hydra[@]}" -n 2 "$PROBE" children
    printed '0 of 2' '1 of 2'
    expect 7 "${hydra[@]}" -n 2 "$PROBE" abort 7
    expect 0 "${hydra[@]}" -n 2 "$PROBE" abort 0
}

test_program() {
    expect 0 "${hydra[@]}" -n 3 "$PROGRAM" init exchange finalize init exchange report no-pmix
    printed {0,1,2}' of 3, 3 here'
}

test_failed_pe() {
    ended "${hydra[@]}" -n 3 "$PROGRAM" init kill stall
    ended "${hydra[@]}" -n 3 "$PROGRAM" init fail stall
}

test_global_exit() {
    for status in 0 7; do
        expect $status "${hydra[@]}" -n 3 "$PROGRAM" init exit-$status stall
        grep -qx 'last words' out || fail "output was lost" # Hydra may add a notice
    done
}

test_port_is_refused() {
    ended "${hydra[@]}" -pmi-port -n 2 "$PROGRAM" init
    grep -q 'leave out -pmi-port' err || fail "no explanation"
}

"$1"

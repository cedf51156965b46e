#!/bin/bash
# Jobs on this host under Open MPI's launcher, which speaks PMIx.
# shellcheck disable=SC2016 # the PEs expand the quoted variables
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
# shellcheck source=tests/launch/launchers.sh
source "$SOURCE_DIR/tests/launch/launchers.sh"

need_mpirun
[[ $1 == test_build_without_pmix ]] || need_pmix

test_launch_layer() {
    expect 0 "${mpirun[@]}" -n 1 "$PROBE" exchange PMIx
    expect 0 "${mpirun[@]}" -n 3 "$PROBE" exchange PMIx
    expect 0 "${mpirun[@]}" -n 3 "$PROBE" get-in-fence flag
    expect 0 "${mpirun[@]}" -n 2 "$PROBE" children
    printed '0 of 2' '1 of 2'
    expect 7 "${mpirun[@]}" -n 2 "$PROBE" abort-in-fence 7
}

test_report() {
    expect 0 "${mpirun[@]}" -n 3 -x PEAL_REPORT=r.json "$PROGRAM" init exchange finalize init exchange
    grep -q '"launcher": "PMIx"' r.json || fail "no report"
    grep -q '"kind": "posted atomic", "target": "same host", "size_up_to": 8, "count": 12,' r.json ||
        fail "the report does not cover both initializations"
}

test_program() {
    expect 0 "${mpirun[@]}" -n 3 "$PROGRAM" init exchange finalize init exchange signal report
    printed {0,1,2}' of 3, 3 here'
    silent
}

test_failed_pe() {
    expect 137 "${mpirun[@]}" -n 3 "$PROGRAM" init kill stall
    expect 3 "${mpirun[@]}" -n 3 "$PROGRAM" init fail stall
}

test_global_exit() {
    for status in 0 7; do
        expect $status "${mpirun[@]}" -n 3 "$PROGRAM" init exit-$status stall
        printed 'last words'
    done
}

test_with_mpi_in_any_order() {
    [[ -n ${WITH_MPI-} ]] || skip "Open MPI's headers are not installed"
    for first in 'init exchange mpi-init' 'mpi-init mpi-sum init'; do
        for last in 'finalize mpi-sum mpi-finalize' 'mpi-finalize exchange finalize init exchange'; do
            # shellcheck disable=SC2086 # several steps
            expect 0 "${mpirun[@]}" -n 3 "$WITH_MPI" $first mpi-compare mpi-sum exchange report $last
            printed {0,1,2}' of 3, 3 here'
        done
    done
}

test_pealrun_inside() {
    expect 0 "${mpirun[@]}" -n 1 "$PEALRUN" -n 2 "$PROGRAM" init exchange report no-pmix
    printed {0,1}' of 2, 2 here'
}

test_notices_a_lost_launcher() {
    start "${mpirun[@]}" -n 1 sh -c '"$PROBE" outlive log; true'
    eventually has_lines 1 log
    kill -KILL "$background"
    finish 137
    eventually has_lines 2 log
    same "$(tail -n 1 log)" gone
}

test_launcher_that_does_not_answer() {
    start "${mpirun[@]}" -n 1 -x PEAL_WAIT_WARNING=100ms \
        sh -c 'echo $PPID >parent; kill -STOP $PPID; exec "$PROGRAM" init 2>said'
    eventually grep -qs 'still waiting in PMIx_Init after 0.1 s; for the launcher' said
    kill -CONT "$(<parent)"
    finish 0
}

test_build_without_pmix() {
    ended "${mpirun[@]}" -n 2 "$PROBE_WITHOUT_PMIX" ring
    grep -q 'built without PMIx' err || fail "no explanation"
    [[ ! -s out ]] || fail "a PE ran"
}

"$1"

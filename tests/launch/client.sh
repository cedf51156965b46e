#!/bin/bash
# The launch layer: alone, under pealrun, and under MPICH's launcher.
# shellcheck disable=SC2016 # the PEs expand the quoted variables
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

test_alone() {
    expect 0 "$PROBE" exchange none
    expect 1 "$PROBE" unpublished
    said 'this process is not connected to a launcher'
    expect 1 "$PEALRUN" -n 1 "$PROBE" unpublished
    said 'PE 0 has not published "absent"'
}

test_variables_without_a_socket() {
    for descriptor in 1 57 nonsense; do
        expect 1 env PMI_FD=$descriptor PMI_RANK=1 PMI_SIZE=2 "$PROBE" ring
        said 'leave that descriptor open'
        expect 0 env PMI_FD=$descriptor PMI_RANK=0 PMI_SIZE=1 "$PROBE" exchange none
    done
}

test_empty_variables_name_no_launcher() {
    expect 0 env PMIX_NAMESPACE= PMIX_RANK= PMI_PORT= PMI_FD= PMI_SIZE= SLURM_STEP_NUM_TASKS= \
        "$PROBE" exchange none
}

test_srun_without_pmi() {
    expect 1 env SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=1 "$PROBE" ring
    said 'srun --mpi=pmix'
    expect 0 env SLURM_STEP_NUM_TASKS=1 SLURM_PROCID=0 "$PROBE" exchange none
    expect 0 env SLURM_NTASKS=2 SLURM_PROCID=0 "$PROBE" exchange none # a batch script
}

test_pealrun_wins_over_an_outer_launcher() {
    export PMIX_NAMESPACE=outer PMIX_RANK=0 SLURM_STEP_NUM_TASKS=2
    expect 0 "$PEALRUN" -n 3 "$PROBE" exchange pealrun
    expect 0 "$PEALRUN" -n 2 "$PROBE" children
    printed '0 of 2' '1 of 2'
}

test_gets_during_a_fence() {
    expect 0 "$PEALRUN" -n 3 "$PROBE" get-in-fence flag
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
    start "$PEALRUN" -n 1 sh -c 'echo $PPID >supervisor; "$PROBE" outlive log; true'
    eventually has_lines 1 log
    kill -STOP "$background" # or it would clear the probe away
    kill -KILL "$(<supervisor)" "$background"
    finish 137
    eventually has_lines 2 log
    same "$(tail -n 1 log)" gone
}

"$1"

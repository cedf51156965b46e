#!/bin/bash
# Programs that also use an MPI: it has the job's ranks, or the job ends and names a launcher.
# shellcheck disable=SC2086 # several steps in a variable
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
# shellcheck source=tests/launch/launchers.sh
source "$SOURCE_DIR/tests/launch/launchers.sh"

confine_mpi
need_open_mpi() {
    [[ -n ${WITH_MPI-} ]] || skip "Open MPI's headers are not installed"
    need_mpirun
}

need_mpich() {
    [[ -n ${WITH_MPICH-} ]] || skip "MPICH's headers are not installed"
    if ldd "$WITH_MPICH" | grep -q libpmix; then skip "this MPICH was built for PMIx"; fi
}

# refused PATTERN COMMAND...
refused() {
    ended "${@:2}"
    grep -q "^peal: PE .*an MPI job of one rank; start the program with $1" err ||
        fail "no explanation from: ${*:2}"
}

# A program that sleeps makes no further call to Peal.
test_open_mpi_is_refused_under_pealrun() {
    need_open_mpi
    for steps in 'mpi-init init report' 'init mpi-init sleep' 'init finalize mpi-init mpi-finalize'; do
        refused "Open MPI's mpirun" "$PEALRUN" -n 2 "$WITH_MPI" $steps
        [[ ! -s out ]] || fail "a PE went on"
    done
}

test_open_mpi_that_is_loaded_late() {
    need_open_mpi
    ldd "$WITH_MPI" | grep -q 'libmpi\.so\.40' || skip "Open MPI's library has another name"
    refused "Open MPI's mpirun" "$PEALRUN" -n 2 "$PROGRAM" init load-mpi finalize
}

test_open_mpi_that_does_no_harm() {
    need_open_mpi
    expect 0 "$PEALRUN" -n 2 "$WITH_MPI" init exchange signal finalize
    silent
    expect 0 "$PEALRUN" -n 2 --timeout 20 "$WITH_MPI" init finalize end-thread
    expect 0 "$PEALRUN" -n 1 "$WITH_MPI" init mpi-init mpi-compare finalize mpi-finalize
}

test_open_mpi_is_refused_under_hydra() {
    need_open_mpi
    need_hydra
    refused "Open MPI's mpirun" "${hydra[@]}" -n 2 "$WITH_MPI" init mpi-init sleep
}

test_mpich_is_served_by_pealrun() {
    need_mpich
    for first in 'init exchange mpi-init' 'mpi-init init'; do
        expect 0 "$PEALRUN" -n 2 "$WITH_MPICH" $first mpi-compare exchange finalize mpi-sum mpi-finalize
    done
    expect 1 "$PEALRUN" -n 2 "$WITH_MPICH" mpi-init init mpi-finalize finalize
    grep -q 'MPI_Finalize has closed the connection' err || fail "no explanation"
}

test_mpich_is_refused_under_mpirun() {
    need_mpich
    need_mpirun
    need_pmix
    for steps in 'mpi-init init' 'init mpi-init sleep'; do
        refused 'pealrun or mpiexec.hydra' "${mpirun[@]}" -n 2 "$WITH_MPICH" $steps
    done
}

"$1"

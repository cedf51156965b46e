# shellcheck shell=bash
# shellcheck disable=SC2034 # for the scripts that source this
# The MPI launchers, and the MPIs themselves, kept to loopback. Source it after harness.sh.

hydra=(mpiexec.hydra -launcher fork -iface lo -hosts 127.0.0.1)
mpirun=(mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none)

confine_mpi() {
    export TMPDIR=${scratch:?} UCX_NET_DEVICES=lo
    export OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_btl=self,tcp
    export OMPI_MCA_pml=ob1 OMPI_MCA_osc=^ucx
    export ASAN_OPTIONS="detect_leaks=0:${ASAN_OPTIONS-}" # PMIx and MPI leak
}

need_hydra() {
    command -v mpiexec.hydra >/dev/null || skip "mpiexec.hydra is not installed"
}

need_mpirun() {
    command -v mpirun.openmpi >/dev/null || skip "mpirun.openmpi is not installed"
    confine_mpi
}

need_pmix() {
    [[ -n ${HAS_PMIX-} ]] || skip "built without PMIx"
}

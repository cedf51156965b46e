#!/bin/bash
# The benchmarks of bench/sort run, and their results are right.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
# shellcheck source=tests/launch/launchers.sh
source "$SOURCE_DIR/tests/launch/launchers.sh"

programs=$BUILD_DIR/bench/sort

# The keys are 3, 1 and 2, so the checksum is 1 + 4 + 9.
test_sort() {
    printf '%b\0\0\0\0\0\0\0' '\03' '\01' '\02' >keys
    expect 0 "$PEALRUN" -n 2 "$programs/bench-sort" keys uint64
    output_counts 2 '^[0-9.]+ 14$'
}

test_exchange() {
    need_pmix
    need_mpirun
    [[ $(ldd "$programs/bench-exchange" 2>&1) == *libopen-pal* ]] || skip "built without Open MPI"
    expect 0 "${mpirun[@]}" -n 2 "$programs/bench-exchange" 20000
    output_counts 2 '^ +20000 (unchanged|rewritten)( +[0-9.]+){3}$'
}

"$1"

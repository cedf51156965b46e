#!/usr/bin/env bash
# Jobs of programs that do not match, and jobs that run short of something.
# PROBE is variant-plain. The cases whose names end in "nodes" need UCX.
# shellcheck disable=SC2016 # each PE's own shell expands these
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
variant=${PROBE%-plain}
run=("$PEALRUN" -n 3)
[[ $1 != *nodes ]] || run+=(--nodes 2)

# pair STATUS FIRST LAST: the last PE runs another program.
pair() {
    expect "$1" "${run[@]}" sh -c '[ "$PMI_RANK" = 2 ] && exec "$2"; exec "$1"' sh "$2" "$3"
}

# limited STATUS OPTION LIMIT ARGUMENT...
limited() {
    [[ -z $SANITIZED ]] || skip "a sanitizer needs more than these limits allow"
    # Descriptors that CTest or make left open would count against a limit on files.
    exec 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-
    expect "$1" "${run[@]}" bash -c 'ulimit -s 8192 "$0" "$1" && exec "${@:2}"' "$2" "$3" \
        "$PROBE" "${@:4}"
}

test_executables() {
    pair 0 "$PROBE" "$variant-other-code"
    silent
    pair 1 "$PROBE" "$variant-swapped"
    said "PE 2 runs .*variant-swapped and PE 0 runs .*variant-plain, .*PE 2 has (first|second) .8 bytes"
    pair 1 "$PROBE" "$variant-larger"
    said "PE 2 has table .32000 bytes .* where PE 0 has table .32 bytes"
}

test_executables_on_nodes() {
    test_executables
}

test_stripped_executables() {
    for name in plain larger swapped; do
        strip -o $name "$variant-$name" 2>err || skip "strip does not work: $(<err)"
    done
    pair 0 "$PROBE" ./plain
    silent
    pair 1 ./plain ./larger
    said "global variables do not match: they take [0-9]+ bytes on PE 2 and [0-9]+ on PE 0"
    pair 0 ./plain ./swapped
    said "warning: PE 2 runs ./swapped .* cannot be compared"
}

test_settings_that_differ() {
    expect 1 "${run[@]}" sh -c 'PEAL_CHECK=$((PMI_RANK == 1)) exec "$0"' "$PROBE"
    said "PEAL_CHECK is on for PE 1 and off for PE 0"
}

test_deadlock_detection_off() {
    local status=0
    PEAL_DEADLOCK=no PEAL_WAIT_WARNING=1 "${run[@]}" "${PROBE%/*}/mistakes-cases" hangs lock_twice \
        >out 2>err &
    background=$!
    eventually grep -q "still waiting in shmem_set_lock" err
    kill -TERM $background
    wait $background || status=$?
    background=
    same $status 143
}

test_no_address_space() {
    # Room to load the libraries, but not to map what a job needs.
    local mib
    mib=$(size "$BUILD_DIR/lib/libpeal.so" | awk 'NR == 2 { print int($4 / 1048576) + 6 }')
    limited 1 -v $((mib * 1024))
    some_pe_said "cannot map .* ulimit -v allows $mib MiB of address space"
    limited 0 -v 300000 heap 100
    printed "no room"
    said "warning: shmem_malloc: out of memory for 100 MiB.*ulimit -v"
    limited 1 -v 300000 memory
    some_pe_said "out of memory for [0-9]+ bytes.*ulimit -v allows"
}

test_no_address_space_on_nodes() {
    limited 1 -v 100000
    some_pe_said "cannot reach other hosts, .* ulimit -v allows"
}

test_no_descriptors() {
    limited 1 -n 6
    some_pe_said ".*Too many open files; ulimit -n allows 6"
    limited 0 -n 64 files
    silent
}

test_no_descriptors_on_nodes() {
    limited 1 -n 16
    some_pe_said "cannot reach other hosts, .* ulimit -n allows 16"
}

test_small_file_limit() {
    limited 1 -f 100
    some_pe_said "cannot create .* ulimit -f allows"
}

test_more_than_the_host_has() {
    expect 0 "${run[@]}" "$PROBE" heap $((1 << 30))
    printed "no room"
    said "warning: shmem_malloc: out of memory for 1 PiB.*the host's memory"
}

"$1"

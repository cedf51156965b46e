#!/usr/bin/env bash
# Whole OpenSHMEM jobs, judged by their status, messages and files.
# PROBE is shmem-lifecycle.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
run=("$PEALRUN") nodes=1

all_wrote() {
    for pe; do
        same "$(cat "pe$pe")" "done"
        rm "pe$pe"
    done
}

test_start_pes() {
    expect 0 "${run[@]}" -n 3 "$PROBE" no_finalize
    silent
    all_wrote 0 1 2
}

test_surplus_finalize() {
    expect 0 "${run[@]}" -n 2 "$PROBE" surplus_finalize
    silent
}

test_global_exit() {
    export ASAN_OPTIONS=detect_leaks=0:${ASAN_OPTIONS:-} # such an exit releases nothing
    for status in 0 3; do
        expect $status "${run[@]}" -n 5 "$PROBE" global_exit $status
        silent
        printed "PE "{0..4}
        all_wrote {0..4}
        expect $status "${run[@]}" -n 4 "$PROBE" global_exit_by_all $status
        silent
        all_wrote {0..3}
    done
}

test_failure_after_finalize() {
    expect 5 "${run[@]}" -n 3 "$PROBE" fail_after_finalize 5
    all_wrote 0 2
}

test_many_launches() {
    local launches=${LAUNCHES:-200}
    [[ $nodes == 1 && -z $SANITIZED ]] || launches=20
    for ((launch = 1; launch <= launches; launch++)); do
        "${run[@]}" -n $((2 + (launch % 10 == 0))) "$PROBE" ring 8 >out 2>err ||
            fail "launch $launch ended with status $?"
        silent
    done
    echo "$launches launches"
}

test_small_dev_shm() {
    local isolate=(unshare --mount) shrink='mount -t tmpfs -o size=64m tmpfs /dev/shm'
    ((EUID == 0)) || isolate+=(--map-root-user)
    "${isolate[@]}" sh -c "$shrink" 2>err || skip "no right to a mount namespace: $(<err)"
    expect 0 "${isolate[@]}" sh -c "$shrink"' && "$@" && ls -A /dev/shm' sh \
        "${run[@]}" -n 3 "$PROBE" ring $((80 << 20))
    silent
    same "$(<out)" ""
}

test_no_ptrace() {
    "$NO_PTRACE" true 2>err || skip "$(<err)"
    export ASAN_OPTIONS=detect_leaks=0:${ASAN_OPTIONS:-} # the leak checker itself needs ptrace
    expect 0 "$NO_PTRACE" "${run[@]}" -n 4 "$PROBE" undumpable_ring $((1 << 20))
    silent
}

test_heap_sizes() {
    for size in 3.1M:3250586 .5m:524288 0.002G:2147484 1e-6t:1099512 100.5k:102912 70000:70000; do
        SHMEM_SYMMETRIC_SIZE=${size%:*} expect 0 "${run[@]}" -n 3 "$PROBE" exhaust_heap "${size#*:}"
        said "PE 0: warning: shmem_malloc: out of memory .*NULL.*SHMEM_SYMMETRIC_SIZE allows"
    done
    SMA_SYMMETRIC_SIZE=1M expect 0 "${run[@]}" -n 2 "$PROBE" exhaust_heap $((1 << 20))
    SMA_SYMMETRIC_SIZE=1M SHMEM_SYMMETRIC_SIZE=2M \
        expect 0 "${run[@]}" -n 2 "$PROBE" exhaust_heap $((2 << 20))
    SHMEM_SYMMETRIC_SIZE='' SHMEM_SYMMETRIC_HEAP_SIZE=1M \
        expect 0 "${run[@]}" -n 2 "$PROBE" exhaust_heap $((1 << 20))
    said "SHMEM_SYMMETRIC_HEAP_SIZE allows 1 MiB"
    for size in M 1.2.3M -1 1x nan 0x10 1e99; do
        SHMEM_SYMMETRIC_SIZE=$size ended "${run[@]}" -n 2 "$PROBE" ring 8
        grep -q "SHMEM_SYMMETRIC_SIZE=$size is invalid" err || fail "no word of the size '$size'"
    done
}

test_mistakes() {
    "$MISTAKES" >cases
    [[ -s cases ]] || fail "no cases"
    while read -r name pattern; do
        [[ $nodes == 1 || $pattern == *different* ]] || continue
        echo "$name"
        expect 1 "${run[@]}" -n 3 "$MISTAKES" "$name" </dev/null
        some_pe_said ".*$pattern"
    done <cases
}

test_overloads() {
    "$BUILD_DIR/bin/pealc++" --version >/dev/null 2>&1 || skip "there is no C++ compiler"
    expect 0 "$BUILD_DIR/bin/pealc++" -std=c++11 -Wall -Wextra -Werror -I"$SOURCE_DIR/tests" \
        -x c++ "$SOURCE_DIR/tests/shmem/generics.c" -x none "$HARNESS" -o overloads
    expect 0 "${run[@]}" -n 3 ./overloads
}

on_nodes() {
    run+=(--nodes 2) nodes=2
    "$1"
}

test_start_pes_on_nodes() { on_nodes test_start_pes; }
test_global_exit_on_nodes() { on_nodes test_global_exit; }
test_failure_after_finalize_on_nodes() { on_nodes test_failure_after_finalize; }
test_many_launches_on_nodes() { on_nodes test_many_launches; }
test_small_dev_shm_on_nodes() { on_nodes test_small_dev_shm; }
test_no_ptrace_on_nodes() { on_nodes test_no_ptrace; }
test_mistakes_on_nodes() { on_nodes test_mistakes; }

"$1"

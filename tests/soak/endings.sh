#!/bin/bash
# However a job ends, it ends soon and leaves nothing.
# shellcheck disable=SC2016 # the PEs expand the quoted variables
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

KILLS=${KILLS:-48}
[[ -z $SANITIZED ]] || KILLS=8

# Every process of a job inherits this lock, so it is free only when all have gone.
locked=(flock --no-fork lock)
no_process_is_left() {
    flock -n lock true
}

microseconds() {
    echo "${EPOCHREALTIME/./}"
}

# kill_at_random TIMES OPTION...: at any moment from a PE's start to its exit.
kill_at_random() {
    local job=("${locked[@]}" "$PEALRUN" -n 3 --timeout 20 "${@:2}" "$SOAK") start lifetime status
    expect 0 "${job[@]}" 0 1 2 # the first run is slow
    start=$(microseconds)
    expect 0 "${job[@]}" 0 1 2
    lifetime=$(($(microseconds) - start))
    RANDOM=$1
    for ((seed = 0; seed < $1; seed++)); do
        local victim=$((RANDOM % 3)) moment=$((RANDOM * lifetime / 32768))
        status=0
        "${job[@]}" $seed 1 2 $victim $moment >out 2>err || status=$?
        [[ $status == 137 ]] || fail "status $status with seed $seed, PE $victim killed at $moment us"
        grep -q "PE $victim was killed" err || fail "PE $victim is not named, with seed $seed"
        no_process_is_left || fail "a process was left, with seed $seed"
    done
}

test_random_kills_on_one_host() {
    kill_at_random $((KILLS * 7 / 8))
}

test_random_kills_across_hosts() {
    need_ucx
    kill_at_random $((KILLS / 8)) --nodes 2
}

# What has no name goes with its last user, however that ends.
shares_nothing_named() {
    local pid
    while read -r pid; do
        ! awk '$2 ~ /s/ && NF > 5 && $NF != "(deleted)"' "/proc/$pid/maps" | grep . ||
            fail "a PE maps shared memory that has a name"
        ! readlink "/proc/$pid/fd/"* | grep -E '^/(dev/shm|tmp|run)/' |
            grep -vF -e "$PWD/" -e '(deleted)' -f <(readlink /proc/$$/fd/*) ||
            fail "a PE holds a temporary file"
    done <pids
}

# Each PE computes behind a wrapper, which has also started a daemon.
start_tangled_job() {
    rm -f pids
    mkdir -p home
    start env HOME="$PWD/home" TMPDIR="$PWD/home" "${locked[@]}" "$PEALRUN" -n 3 "$@" \
        sh -c 'echo $PPID >supervisor; setsid sleep 50 & "$STUCK" compute; exit'
    eventually has_lines 3 pids
    shares_nothing_named
}

nothing_is_left() {
    finish "$1"
    eventually no_process_is_left
    same "$(ls -A home)" ''
}

test_pealrun_is_killed() {
    start_tangled_job
    kill -KILL "$background"
    nothing_is_left 137
}

test_pealrun_is_killed_across_hosts() {
    need_ucx
    start_tangled_job --nodes 2 --report home/report.html
    kill -KILL "$background"
    nothing_is_left 137
}

test_pealrun_is_killed_while_suspended() {
    start_tangled_job
    kill -STOP "$background" "$(<supervisor)"
    kill -KILL "$background"
    nothing_is_left 137
}

test_supervisor_is_killed() {
    start_tangled_job
    kill -KILL "$(<supervisor)"
    nothing_is_left 137
}

test_pealrun_is_terminated() {
    start_tangled_job
    kill -TERM "$background"
    nothing_is_left 143
}

test_pe_is_killed() {
    start_tangled_job
    kill -KILL "$(head -n 1 pids)"
    nothing_is_left 137
}

test_job_succeeds() {
    start_tangled_job
    touch go
    nothing_is_left 0
}

"$1"

#!/bin/bash
# Loops that only poll warn, and end when the launcher or the job has gone. Loops that work do not.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

export PEAL_WAIT_WARNING=100ms

# ends_alone LOOP ROUTINE [OPTION...]
ends_alone() {
    [[ $SANITIZED != *thread* ]] || skip "ThreadSanitizer's own thread keeps a job alive"
    expect 1 "$PEALRUN" -n 2 "${@:3}" "$POLLER" leave "$1"
    grep -q "PE 0: warning: still polling with $2 after 0.1 s" err || fail "$1 gave no warning"
    grep -q "one PE polls, and every other is exiting: PE 0 waits.* in $2" err ||
        fail "$1 ended for another reason"
}

stop() {
    kill -TERM "$background"
    finish 143
}

test_tests_end_when_alone() {
    ends_alone test shmem_long_test
    grep -q 'the word at .*it holds 0, and must be != 0' err || fail "the word is not named"
    ends_alone test_any shmem_long_test_any -n 5
    ends_alone test_lock shmem_test_lock
    ends_alone signal_fetch shmem_signal_fetch
    ends_alone yield shmem_long_test
}

test_progress_ends_when_alone() {
    ends_alone progress peal_progress
    ends_alone poll_habu habu_poll
    ends_alone poll_gasnet gasnet_AMPoll
}

test_fetches_end_when_alone() {
    ends_alone fetch 'gets or atomics'
    grep -q 'for PE 1; the word at .*it holds 0' err || fail "the word is not named"
    for loop in compare_swap get region_get; do
        ends_alone $loop 'gets or atomics'
    done
}

test_across_hosts() {
    need_ucx
    ends_alone test shmem_long_test --nodes 2
    ends_alone test_lock shmem_test_lock --nodes 2
    ends_alone fetch 'gets or atomics' --nodes 2
}

test_pes_that_poll_for_each_other_warn() {
    start "$PEALRUN" -n 2 "$POLLER" stay fetch
    eventually has_lines 2 err
    sleep 1 # neither has left, so the job goes on
    stop
    same "$(grep -o 'PE .: warning: still polling' err | sort -u | wc -l)" 2
}

# stays_after_warning LOOP [OPTION...]
stays_after_warning() {
    start "$PEALRUN" -n 2 "${@:2}" "$POLLER" leave "$1"
    eventually grep -q 'PE 0: warning: still polling' err
    sleep 1
    stop
}

test_loop_that_sleeps_only_warns() {
    stays_after_warning sleep_briefly
}

test_slow_wake_up_is_not_work() {
    stays_after_warning sleep_long
}

explanations_reach() {
    (($(grep -c '^pealrun: the job after' err) >= $1))
}

# Eight explanations in a row span at least one slow wake-up.
test_loop_that_sleeps_is_explained_as_polling() {
    # shellcheck disable=SC2016 # the PEs expand these
    start "$PEALRUN" -n 5 bash -c 'shift "$PMI_RANK"; SLEEP_US=$1 exec "$POLLER" stay sleep_as_told' \
        - 100 1000 10000 50000 200000
    eventually has_lines 5 pids
    sleep 1.5
    for count in {1..8}; do
        kill -QUIT "$background"
        eventually explanations_reach "$count"
    done
    stop
    same "$(grep -o 'PE .: warning: still polling with shmem_long_test' err | sort -u | wc -l)" 5
    output_matches '^  PEs 0-4: polling with shmem_long_test'
    output_lacks 'running handlers'
}

test_long_sleep_between_polls_names_the_routine() {
    expect 124 "$PEALRUN" -n 1 --timeout 1.5 -x SLEEP_US=30000000 "$POLLER" stay sleep_as_told
    output_matches '^  PE 0: not in Peal: asleep.*; it may be in a loop that polls with shmem_long_test$'
}

test_loop_that_computes_is_explained_as_working() {
    start "$PEALRUN" -n 2 --timeout 1.5 "$POLLER" stay compute
    finish 124
    output_matches '^  PEs 0-1: running handlers or other work, in shmem_long_test'
}

# The loop could be watching a clock or a file, or computing a little between its polls.
test_loop_goes_on_while_others_finalize() {
    start "$PEALRUN" -n 3 "$POLLER" finalize test
    eventually grep -q 'PE 0: warning: still polling' err
    sleep 1.5
    stop
}

test_deadlock_off_only_warns() {
    stays_after_warning test -x PEAL_DEADLOCK=off
}

test_loops_that_work_are_left_alone() {
    for loop in compute put count scan pass request; do
        rm -f pids
        start "$PEALRUN" -n 2 "$POLLER" leave $loop
        eventually has_lines 2 pids
        sleep 0.6
        stop
        ! grep -q 'polling\|polls' err || fail "$loop was taken for polling"
    done
}

# Hydra's proxy is the PEs' parent, and nothing but their own checks ends them once it is killed.
test_launcher_that_dies() {
    command -v mpiexec.hydra >/dev/null || skip "no mpiexec.hydra"
    for loop in test fetch scan; do
        rm -f pids
        # shellcheck disable=SC2016 # the PEs expand these
        start env PEAL_WAIT_WARNING=off mpiexec.hydra -launcher fork -iface lo -hosts 127.0.0.1 -n 2 \
            sh -c 'echo $PPID >proxy; exec "$POLLER" stay "$0" 2>>said' $loop
        eventually has_lines 2 pids
        kill -KILL "$(<proxy)"
        eventually all_gone
        grep -q 'the launcher has gone' said || fail "$loop ended without a word"
        rm said
        wait "$background" || true
    done
}

"$1"

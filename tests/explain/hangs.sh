#!/bin/bash
# What pealrun says of a job on --timeout and SIGQUIT.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

has_all() {
    for pattern in "$@"; do
        grep -Eq -e "$pattern" latest || return 1
    done
}

explanations() {
    grep -c '^pealrun: the job after' err || true
}

# explains PATTERN...: asks until one explanation matches them all, as PEs take time to settle.
explains() {
    local before
    for _ in {1..40}; do
        before=$(explanations)
        kill -QUIT "$background"
        until (($(explanations) > before)); do sleep 0.02; done
        tac err | sed '/^pealrun: the job after/q' >latest
        if has_all "$@"; then return; fi
    done
    fail "never explained as: $*; last as: $(tac latest)"
}

# stuck PES [OPTION...] -- ROLE...
stuck() {
    local options=()
    for ((i = 2; i <= $#; i++)); do
        [[ ${!i} == -- ]] && break
        options+=("${!i}")
    done
    start "$PEALRUN" -n "$1" "${options[@]}" "$STUCK" "${@:i+1}"
    eventually has_lines "$1" pids
}

end_job() {
    kill -TERM "$background"
    finish 143
}

time='for [0-9.]+( to [0-9.]+)? s$'

test_sigquit_explains_and_the_job_goes_on() {
    stuck 6 -- barrier barrier barrier sleep
    explains "^  PEs 0-2,4-5: waiting in shmem_barrier_all, for PE 3, $time" \
        '^  PE 3: not in Peal: asleep' '^  Look first at PE 3, which is not waiting \(PE 3 is process'
    touch go
    finish 0
}

test_across_hosts() {
    need_ucx
    stuck 6 --nodes 3 -- barrier barrier barrier barrier barrier compute
    explains "^  PEs 0-4: waiting in shmem_barrier_all, for PE 5, $time" \
        '^  PE 5: not in Peal: computing'
    touch go
    finish 0
}

test_wait_that_is_kept_busy() {
    need_ucx
    stuck 2 --nodes 2 -- barrier fetch
    explains "^  PE 0: waiting in shmem_barrier_all, for PE 1, $time"
    end_job
}

test_each_way_to_be_stuck() {
    stuck 7 -- word test hold lock lock stop threads
    explains "^  PEs 0,6, 4 threads: waiting in shmem_long_wait_until, $time" \
        "^  PE 1: polling with shmem_long_test, $time" \
        "^  PEs 3-4: waiting in shmem_set_lock, for PE 2, $time" \
        '^  PE 5: stopped' '^  PE 6, main thread: not in Peal' '^  Look first at PE 2,'
    end_job
}

test_pe_that_never_initializes() {
    start "$PEALRUN" -n 3 "$STUCK" barrier late
    eventually has_lines 1 pids
    explains '^  PEs 0,2: waiting in initialization.*, for PE 1$' '^  PE 1: .*never initialized'
    touch go
    finish 0
}

test_deadlock() {
    stuck 2 -x PEAL_DEADLOCK=off -- barrier word
    explains '^  PE 0: waiting in shmem_barrier_all, for PE 1' '^  Every PE is waiting'
    end_job
}

test_loop_of_fetches() {
    stuck 2 -- barrier fetch
    explains "^  PE 1: polling with gets or atomics, $time" '^  Look first at PE 1, which is polling'
    end_job
}

test_handlers_that_forward_are_at_work() {
    stuck 2 -- forward
    explains '^  PEs 0-1: running handlers or other work, in peal_context_barrier'
    ! grep -Eq 'deadlock|Every PE' latest || fail "called stuck"
    end_job
}

test_thread_that_loops_on_puts() {
    stuck 3 -- barrier puts puts_and_word
    explains '^  PEs 1-2, another thread: not in Peal: computing' \
        '^  PE 1, main thread: not in Peal: asleep' '^  PE 2: waiting in shmem_long_wait_until' \
        '^  Look first at PEs? (1|2|1-2),'
    end_job
    rm pids
    stuck 2 -- word puts_and_word
    explains '^  Look first at PE 1, which is not waiting'
    end_job
}

test_wait_outside_the_job() {
    for mode in job alone; do
        start "$PEALRUN" -n 2 -x PEAL_WAIT_WARNING=100ms "$OUTSIDE" owed $mode
        eventually has_lines 2 err
        explains "^  PEs 0-1: waiting in the_routine, $time" '^      for the device' \
            'which are waiting for something outside the job'
        same "$(grep -c 'warning: still waiting in the_routine after 0.1 s; for the device' err)" 2
        end_job
    done
    expect 124 "$PEALRUN" -n 1 --timeout 0.3 -x PEAL_WAIT_WARNING=10ms "$OUTSIDE" idle job
    ! grep -q warning err || fail "an idle server warned"
}

test_wait_at_the_start_warns() {
    start "$PEALRUN" -n 2 -x PEAL_WAIT_WARNING=100ms "$STUCK" barrier late
    eventually grep -q "PE 0: warning: still waiting in the launcher's barrier after 0.1 s" err
    touch go
    finish 0
}

test_launcher_that_does_not_answer() {
    # shellcheck disable=SC2016 # the PE expands these
    start "$PEALRUN" -n 1 -x PEAL_WAIT_WARNING=100ms \
        sh -c 'echo $PPID >parent; kill -STOP $PPID; exec "$STUCK" barrier 2>said'
    eventually grep -qs 'still waiting in a request to the launcher after 0.1 s' said
    kill -CONT "$(<parent)"
    finish 0
}

test_signal_ends_a_wait_for_the_launcher() {
    # shellcheck disable=SC2016 # the PE expands these
    start "$PEALRUN" -n 1 -x PEAL_WAIT_WARNING=100ms \
        sh -c 'echo $PPID >parent; echo $$ >pids; kill -STOP $PPID; exec "$STUCK" barrier 2>said'
    eventually grep -qs 'still waiting' said
    kill -TERM "$(<pids)"
    eventually all_gone
    kill -CONT "$(<parent)"
    finish 143
}

# Peers are pinged several times within the time that the warning takes.
test_pings_do_not_hold_back_the_warning() {
    need_ucx
    stuck 2 --nodes 2 -x PEAL_WAIT_WARNING=2 -x PEAL_LINK_TIMEOUT=3 -- word sleep
    eventually grep -q 'PE 0: warning: still waiting in shmem_long_wait_until after 2 s' err
    end_job
}

test_global_exit_names_those_at_work() {
    expect 0 "$PEALRUN" -n 4 "$STUCK" barrier global_exit compute word
    said 'PE 1: shmem_global_exit\(0\) ends PE 2, which may still be working'
}

test_global_exit_names_those_at_work_across_hosts() {
    need_ucx
    expect 0 "$PEALRUN" -n 3 --nodes 3 "$STUCK" barrier global_exit sleep
    said 'PE 1: shmem_global_exit\(0\) ends PE 2, which may still be working'
}

test_slow_job_is_not_called_stuck() {
    stuck 3 -- barriers
    explains '^  PEs 0-2: making progress'
    end_job
}

test_pe_behind_a_wrapper() {
    # shellcheck disable=SC2016 # the PEs expand it
    start "$PEALRUN" -n 2 sh -c '"$STUCK" barrier stop; exit'
    eventually has_lines 2 pids
    explains '^  PE 1: stopped' "PE 1 is process ($(paste -sd '|' pids))\\)"
    end_job
    all_gone || fail "a PE was left behind"
}

test_timeout() {
    expect 124 "$PEALRUN" -n 3 --timeout 0.2 sleep 50
    same "$(sed 1d err)" $'  PEs 0-2: not in Peal: never initialized it\npealrun: timed out after 0.2 s'
    expect 0 "$PEALRUN" -n 2 --timeout 1h "$STUCK" barrier
    silent
}

test_quit_key() {
    need_terminal
    # shellcheck disable=SC2016,SC2094 # the terminal's shell expands these; we watch its output
    {
        eventually has_lines 2 pids
        printf '\034'
        eventually grep -q 'PE 1: not in Peal' out
        touch go
    } | on_terminal 'exec "$PEALRUN" -n 2 "$STUCK" barrier sleep' >out || fail "the job ended"
}

test_warning_names_whom() {
    stuck 2 -x PEAL_WAIT_WARNING=1 -- barrier sleep
    eventually grep -q 'PE 0: warning: still waiting in shmem_barrier_all after 1 s, for PE 1' err
    touch go
    finish 0
}

"$1"

#!/bin/bash
# How pealrun ends a job that has failed.
# shellcheck disable=SC2016 # the PEs expand the quoted variables
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

# PE 1 runs the command once the others are waiting. All are listed in the file pids.
pe_1_does() {
    echo 'echo $$ >>pids
        [ "$PMI_RANK" = 1 ] || exec sleep 50
        until [ "$(wc -l <pids)" -ge "$PMI_SIZE" ]; do sleep 0.01; done
        '"$1"
}

test_exit_status() {
    expect 3 "$PEALRUN" -n 3 sh -c "$(pe_1_does 'exit 3')"
    said '^pealrun: PE 1 exited with status 3$'
    all_gone || fail "a PE was left behind"
    expect 4 "$PEALRUN" -n 3 "$PROBE" exit 4
    said 'PE 1 exited with status 4'
}

test_signal() {
    ulimit -c 0
    expect 139 "$PEALRUN" -n 3 sh -c "$(pe_1_does 'kill -SEGV $$')"
    said '^pealrun: PE 1 was killed by signal 11 '
    all_gone || fail "a PE was left behind"
}

test_others_get_term_then_kill() {
    expect 3 "$PEALRUN" -n 2 sh -c 'trap "echo told" TERM
        echo $$ >>pids
        for i in $(seq 1000); do
            [ "$PMI_RANK" = 1 ] && [ "$(wc -l <pids)" = 2 ] && exit 3
            sleep 0.05
        done'
    printed told
    all_gone || fail "a PE was left behind"
}

test_report_follows_the_output() {
    expect 3 "$PEALRUN" -n 1 sh -c 'printf "last words" >&2; exit 3'
    same "$(<err)" $'last words\npealrun: PE 0 exited with status 3'
}

test_exit_without_finalizing() {
    for _ in {1..10}; do
        expect 1 "$PEALRUN" -n 3 "$PROBE" exit 0
        said 'PE 1 exited without finalizing'
    done
}

test_exit_after_finalizing() {
    expect 5 "$PEALRUN" -n 3 "$PROBE" finalize-then 5
    printed finished finished
    said 'PE 1 exited with status 5'
}

test_signal_after_finalizing() {
    expect 137 "$PEALRUN" -n 3 "$PROBE" finalize-then kill
    said 'PE 1 was killed by signal 9'
}

test_barrier_that_cannot_complete() {
    for delays in '0 0.1' '0.1 0'; do
        expect 1 "$PEALRUN" -n 3 sh -c 'set -- $0
            [ "$PMI_RANK" = 1 ] && exec sleep "$1"
            sleep "$2"; exec "$PROBE" ring' "$delays"
        said 'PE 1 has exited, but others wait for it in a barrier'
    done
}

test_abort() {
    for status in 0 7; do
        expect $status "$PEALRUN" -n 3 "$PROBE" abort $status
        printed 'last words'
        silent
    done
    expect 255 "$PEALRUN" -n 2 "$PROBE" abort -1
    expect 6 "$PEALRUN" -n 2 "$PROBE" abort-in-fence 6
    silent
}

test_bad_requests() {
    local send='printf "$0" >&"$PMI_FD"; exec sleep 50'
    expect 1 "$PEALRUN" -n 1 bash -c "$send" 'nonsense\n'
    said 'PE 0 sent a malformed PMI line'
    expect 1 "$PEALRUN" -n 1 bash -c "$send" 'cmd=%03000d'
    said 'PE 0 sent a malformed PMI line'
    for request in cmd=unknown cmd=get 'cmd=put key=k' 'cmd=abort exitcode=x'; do
        expect 1 "$PEALRUN" -n 1 bash -c "$send" "$request\n"
        said 'PE 0 sent an invalid PMI request'
    done
    expect 1 "$PEALRUN" -n 1 bash -c 'exec yes cmd=get_maxes >&"$PMI_FD"'
    said 'PE 0 does not read its PMI replies'
}

test_descendants_are_ended() {
    expect 3 "$PEALRUN" -n 2 sh -c '
        (sleep 50 & echo $! >>pids; wait) &
        until [ -s pids ] && [ "$(wc -l <pids)" = 2 ]; do sleep 0.01; done
        [ "$PMI_RANK" = 1 ] && exit 3
        wait'
    all_gone || fail "a descendant was left behind"
}

test_inherited_children_are_spared() {
    expect 1 bash -c 'exec "$PEALRUN" -n 1 false 2> >(sleep 0.1; cat >log)'
    eventually has_lines 1 log
}

"$1"

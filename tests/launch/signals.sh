#!/bin/bash
# Signals sent to pealrun.
# shellcheck disable=SC2016 # the PEs expand the quoted variables
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

# Starts two PEs that run the commands given and then idle.
start_pes() {
    rm -f pids
    start "${launcher[@]}" -n 2 sh -c "$1"'
        sleep 50 &
        echo $$ >>pids
        while kill -0 $! 2>/dev/null; do wait; done'
    eventually has_lines 2 pids
}
launcher=("$PEALRUN")

test_terminating_signals_are_passed_on() {
    for name in HUP INT TERM; do
        launcher=(env --default-signal "$PEALRUN")
        start_pes "trap 'echo $name; exit' $name"
        kill -s $name "$background"
        finish $((128 + $(kill -l $name)))
        printed $name $name
        silent
        all_gone || fail "a PE was left behind"
    done
}

test_user_signals_do_not_end_the_job() {
    start_pes 'trap "echo one" USR1; trap "echo two; kill \$!; exit 0" USR2'
    kill -USR1 "$background"
    eventually has_lines 2 out
    kill -USR2 "$background"
    finish 0
    printed one one two two
}

test_stubborn_pes_are_killed() {
    start_pes 'trap "" TERM'
    kill -TERM "$background"
    eventually all_gone
    finish 143
}

# A PE that survived the second signal would either handle it or end by itself, within the grace.
test_second_signal_kills() {
    start_pes 'trap "echo first" TERM; trap "echo second" HUP
        (until [ -e sent ]; do sleep 0.02; done; sleep 1; touch survived) &'
    kill -TERM "$background"
    eventually has_lines 2 out
    sleep 0.25
    kill -HUP "$background"
    touch sent
    finish 143
    printed first first
    [[ ! -e survived ]] || fail "the job outlived the second signal"
}

test_nohup_is_respected() {
    launcher=(nohup "$PEALRUN")
    start_pes true
    kill -HUP "$background"
    kill -TERM "$background"
    finish 143
}

test_ignored_sigchld_is_not_inherited() {
    expect 3 env --ignore-signal=CHLD "$PEALRUN" -n 1 sh -c 'exit 3'
}

test_pes_inherit_the_signal_mask() {
    expect 0 grep SigBlk /proc/self/status
    local mask
    mask=$(<out)
    expect 0 "$PEALRUN" -n 1 grep SigBlk /proc/self/status
    printed "$mask"
}

test_pes_die_with_pealrun() {
    start "$PEALRUN" -n 3 sh -c 'echo $$ >>pids; exec sleep 50'
    eventually has_lines 3 pids
    kill -KILL "$background"
    finish 137
    eventually all_gone
}

test_signal_to_the_group_blames_no_pe() {
    start setsid "$PEALRUN" -n 3 sh -c 'echo $$ >>pids; exec sleep 50'
    eventually has_lines 3 pids
    kill -TERM -- "-$background"
    finish 143
    silent
}

test_stalled_reader_does_not_block_signals() {
    mkfifo stalled
    exec 3<>stalled
    start sh -c 'exec "$PEALRUN" -n 2 sh -c "$0" >stalled' \
        'seq 20000; echo $$ >>pids; exec yes'
    eventually has_lines 1 pids
    sleep 0.1
    kill -TERM "$background"
    finish 143
    all_gone || fail "a PE was left behind"
}

test_terminal_interrupt() {
    need_terminal
    cat >pe <<'END'
trap 'echo "$PMI_RANK" >>interrupts' INT
sleep 50 &
echo $$ >>pids
wait
sleep 0.2
END
    local status=0
    { eventually has_lines 2 pids; printf '\003'; eventually all_gone; } |
        on_terminal 'exec "$PEALRUN" -n 2 sh pe' >out || status=$?
    same $status 130
    same "$(sort interrupts)" $'0\n1'
}

"$1"

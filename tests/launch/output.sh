#!/bin/bash
# Standard input, output and error under pealrun.
# shellcheck disable=SC2016 # the PEs expand the quoted variables
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

test_streams_stay_apart() {
    expect 0 "$PEALRUN" -n 2 sh -c 'echo out $PMI_RANK; echo err $PMI_RANK >&2'
    printed 'out 0' 'out 1'
    same "$(sort err)" $'err 0\nerr 1'
}

test_lines_written_in_pieces() {
    expect 0 "$PEALRUN" -n 3 sh -c 'for i in 1 2 3; do printf $PMI_RANK; sleep 0.03; done; echo'
    printed 000 111 222
}

test_many_lines_keep_their_order() {
    expect 0 "$PEALRUN" -n 3 sh -c 'seq -f "$PMI_RANK %.0f" 50000'
    same "$(awk '$2 != ++seen[$1] { wrong++ } END { print NR, wrong + 0 }' out)" '150000 0'
}

test_long_lines_into_one_pipe() {
    "$PEALRUN" -n 3 sh -c 'line() { head -c 2000000 /dev/zero | tr "\0" "$1"; echo; }
        line $PMI_RANK & line e >&2; wait' 2>&1 | cat >lines
    tr -s 012e <lines >out
    printed 0 1 2 e e e
    same "$(wc -c <lines)" 12000006
}

test_unterminated_last_lines() {
    expect 0 "$PEALRUN" -n 3 sh -c 'printf "end $PMI_RANK"'
    printed 'end 0' 'end 1' 'end 2'
}

test_one_writer_is_exact() {
    expect 0 "$PEALRUN" -n 2 cat <"$PROBE"
    cmp out "$PROBE"
    same "$("$PEALRUN" -n 1 head -c 70000000 /dev/zero | wc -c)" 70000000
}

test_slow_reader_loses_nothing() {
    same "$("$PEALRUN" -n 4 seq 10000 | { sleep 0.2; wc -l; })" 40000
}

test_closed_reader_ends_the_job() {
    expect 141 bash -o pipefail -c '"$PEALRUN" -n 2 yes | head -n 1'
    printed y
    silent
}

test_full_disk() {
    expect 1 sh -c '"$PEALRUN" -n 2 echo text >/dev/full'
    said 'cannot write .*No space left'
}

test_closed_descriptors() {
    "$PEALRUN" -n 2 "$PROBE" ring <&- >&- 2>&-
}

test_orphan_holds_the_pipes() {
    expect 0 "$PEALRUN" -n 2 sh -c 'sleep 50 & echo $! >>pids; printf "end $PMI_RANK"'
    all_gone || fail "an orphan was left behind"
    printed 'end 0' 'end 1'
    said '^pealrun: killed 2 processes that the PEs left running, such as sleep$'
    timeout 40 "$PEALRUN" -n 1 sh -c 'timeout 50 yes &' >/dev/null
}

test_orphan_has_time_to_finish() {
    expect 0 "$PEALRUN" -n 1 bash -c 'echo result > >(sleep 0.1; cat)'
    printed result
}

test_input_goes_to_pe_0() {
    expect 0 "$PEALRUN" -n 3 sh -c '[ $PMI_RANK = 0 ] && sleep 0.05; echo $PMI_RANK $(cat)' <<<text
    printed '0 text' 1 2
}

test_terminal_prompt_and_input() {
    need_terminal
    cat >pe <<'END'
[ -t 1 ] && [ -t 2 ] || exit 3
[ "$PMI_RANK" = 0 ] || exec cat
printf 'name? '
read -r name
echo "hello $name"
END
    # shellcheck disable=SC2094 # the answer is typed once the prompt has shown
    { eventually grep -q 'name? ' out; echo Ada; eventually grep -q hello out; } |
        on_terminal '"$PEALRUN" -n 2 sh pe' >out
    same "$(<out)" $'name? Ada\r\nhello Ada\r'
}

test_terminal_loses_nothing() {
    need_terminal
    on_terminal '"$PEALRUN" -n 3 seq 3000' </dev/null >out
    same "$(wc -l <out)" 9000
}

"$1"

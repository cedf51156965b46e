#!/bin/bash
# An exception never hangs a job, and never loses its message.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
ulimit -c 0
interface=$BUILD_DIR/tests/cxx-interface
handlers=$BUILD_DIR/tests/cxx-c_handlers
words="the program's own words"

# stops KIND NAME PEALRUN-OPTION...
stops() {
    ended "$PEALRUN" -n 2 "${@:3}" "$handlers" "$1"
    some_pe_said "an exception left $2, which ends the job"
    output_has "$words"
    output_lacks FAILED
}

test_c_handlers() {
    while read -r kind name; do
        stops "$kind" "$name" </dev/null
        expect 0 "$PEALRUN" -n 2 "$handlers" "$kind" caught </dev/null
    done <<END
operation an operation's handler
habu an operation's handler
callback a completion callback
short an active message's handler
medium an active message's handler
reduction a reduction's function
stream a stream's handler
combine a map's visitor or combining function
for_each a map's visitor or combining function
top a map's visitor or combining function
END
}

test_c_handlers_on_nodes() {
    stops short "an active message's handler" --nodes 2
}

test_lambda_throws() {
    ended "$PEALRUN" -n 3 "$interface" stream_throws
    output_has "peal: PE 2: an exception left a stream's handler"
    output_has "$words"
    output_lacks 'caught in main'
}

test_one_pe_throws() {
    for pes in 1 3; do
        expect 3 "$PEALRUN" -n $pes "$interface" one_pe_throws
        output_has "caught in main, from one_pe_throws: $words"
    done
}

test_one_pe_carries_on() {
    expect 1 "$PEALRUN" -n 3 "$interface" one_pe_carries_on
    output_has "caught: $words"
    some_pe_said '.*(peal_map_size|peal::stream)'
}

test_items_come_too_late() {
    expect 1 "$PEALRUN" -n 2 "$interface" items_come_too_late
    some_pe_said 'peal::stream: an exception destroyed it before all its operations had run'
}

test_pes_destroy_different_maps() {
    expect 1 "$PEALRUN" -n 2 "$interface" pes_destroy_different_maps
    some_pe_said 'peal::set: the PEs destroy different objects'
}

"$1"

#!/bin/bash
# One wrong operation must be counted exactly, fail its own case and no other, and fail the run.
set -u
pealrun=$1 bench=$2 failures=0

# expect FAULT CASE WRONG_RESULTS, in the suite that `suite` gives, beside the case `sound`.
expect() {
    local output status
    output=$(FAULT=$1 "$pealrun" -n 2 "$bench" "${suite[@]}" --case "$2,$sound" --rounds 1 \
        --no-progress 2>&1)
    status=$?
    if ((status != 1)) || ! grep -Eq "^$2(/[^ ]+)? .* $3 WRONG$" <<<"$output" ||
        ! grep -Eq "^$sound(/[^ ]+)? .* ok$" <<<"$output"; then
        printf '%s: wanted status 1 and %s wrong, got status %s and:\n%s\n' "$1" "$3" "$status" "$output"
        failures=$((failures + 1))
    fi
}

export FAULTY_PE=1
suite=(updates --table 16 --updates 8 --blocks 4 --passes 1 --no-mpi) sound=bulk-put
expect lost-add plain-add 1
expect lost-add session-add 1
expect misdirected-add plain-add 2
expect late-fetch plain-fetch-add 1
expect lost-key plain-probe 1
expect doubled-key plain-probe 1
expect wrong-reply native-probe-reply 1
expect wrong-get plain-get 1
expect short-get plain-get-block 1
expect lost-put plain-put 1
expect stray-put plain-put 1
expect short-put plain-put-signal 1
expect lost-signal plain-put-signal 1

# A sparse pass is checked by undoing it, and a dense one against a copy.
sound=plain-put
for words in 65537 257; do
    suite=(updates --words "$words" --updates 8 --passes 1 --distribution uneven --zipf --hot-pe
        --no-mpi)
    expect lost-update bulk-inc 1
    expect lost-update bulk-add-16 1
    expect narrowed-integer bulk-add-wide 1
    expect narrowed-double bulk-add-double 1
done

# The fault strikes in a trial pass.
suite=(updates --table 16 --updates 14 --limit 1 --no-mpi)
expect lost-add plain-add 1

suite=(collectives --time 2 --bytes 24) sound=barrier
expect wrong-sum sum 1
expect wrong-broadcast broadcast 1
sound=sum
expect lost-put barrier 1

suite=(memory --updates 8) sound=aggregated
expect lost-add plain 1
expect misdirected-add plain 2

FAULTY_PE=0
suite=(latency --time 2) sound=fetch-add-global
expect lost-put put 1
expect lost-put put-global 1
expect wrong-get get 1
expect late-fetch fetch-add 1
expect wrong-put ping-pong 1
expect short-put put-bandwidth 1
expect short-put put-bandwidth-computing 1
expect short-get get-bandwidth 1
exit $((failures > 0))

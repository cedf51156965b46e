#!/bin/bash
# One wrong operation must be counted exactly, fail its own case and no other, and fail the run.
set -u
pealrun=$1 bench=$2 failures=0

# expect FAULT CASE WRONG_RESULTS
expect() {
    local output status
    output=$(FAULT=$1 "$pealrun" -n 2 "$bench" updates --case "$2,bulk-put" --table 16 --updates 8 \
        --blocks 4 --rounds 1 --passes 1 --no-progress 2>&1)
    status=$?
    if ((status != 1)) || ! grep -Eq "^$2(/4)? .* $3 WRONG$" <<<"$output" ||
        ! grep -q '^bulk-put .* ok$' <<<"$output"; then
        printf '%s: wanted status 1 and %s wrong, got status %s and:\n%s\n' "$1" "$3" "$status" "$output"
        failures=$((failures + 1))
    fi
}

expect lost-add plain-add 1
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
exit $((failures > 0))

#!/bin/sh
# Usage: waits.sh TEST-FOLDER STUCK PEALRUN
# A queue's waits get the wait warning, with no job, and show in the account after a time-out.
stuck=$2 pealrun=$3
# shellcheck source=../packaging/check.sh
. "$1/packaging/check.sh"

PEAL_WAIT_WARNING=1 "$stuck" 2>warnings &
expect_status 124 "$pealrun" -n 1 --timeout 3 "$stuck" job
wait $!
expect_no_output deadlock

for output in "$output" "$(cat warnings)"; do
    for routine in queue_read queue_flush queue_wait queue_test buffer_test queue_destroy device_close; do
        expect_output "in peal_$routine"
    done
    expect_output "for an answer from a test's device"
    expect_output "for room in a queue of a test's device"
done
[ "$(grep -c 'warning: still waiting' warnings)" = 7 ] || fail "not one warning for each device: $output"

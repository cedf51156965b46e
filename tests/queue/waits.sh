#!/bin/bash
# Usage: waits.sh STUCK
# A queue's waits get the wait warning, with no job, and show in the hang report after a time-out.
stuck=$1
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

PEAL_WAIT_WARNING=1 "$stuck" 2>warnings &
expect 124 "$PEALRUN" -n 1 --timeout 3 "$stuck" job
wait $!
output_lacks deadlock

names_every_wait() {
    for routine in queue_read queue_flush queue_wait queue_test buffer_test queue_destroy device_close; do
        output_has "in peal_$routine"
    done
    output_has "for an answer from a test's device"
    output_has "for room in a queue of a test's device"
}
names_every_wait
expect 0 cat warnings
names_every_wait
same "$(grep -c 'warning: still waiting' warnings)" 7

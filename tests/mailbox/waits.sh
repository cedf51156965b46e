#!/bin/bash
# Waits in a mailbox get a warning when something is due, and show in the account of a hang.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

address=waits-$$

# stuck WARNINGS ROLE...: runs until so many warnings have come, and then asks for an account.
stuck() {
    PEAL_WAIT_WARNING=1 start "$PEALRUN" -n $(($# - 1)) "$STUCK" "$address" "${@:2}"
    eventually has_lines "$1" err
    kill -QUIT "$background"
    eventually grep -Eq "^  PEs? ([0-9]-)?$(($# - 2)): " err
    kill -TERM "$background"
    finish 143
    same "$(grep -c '^peal: ' err)" "$1"
    if grep -qi deadlock err; then fail "a wait for something outside the job is no deadlock"; fi
}

shows() {
    grep -Eq -e "$1" err || fail "not shown: $1"
}

test_unanswered_requests() {
    stuck 2 serving asking subscribing spinning
    shows "^peal: PE 1: .*peal_connection_receive.* for a message from $address"
    shows "^peal: PE 3: .*peal_connection_receive.* for a message from $address"
    shows "^  PE 0: waiting in peal_mailbox_receive"
    shows "^      for a client of $address"
    shows "^  PEs 1-3: waiting in peal_connection_receive"
    shows "^      for a message from $address"
}

test_server_that_stops_receiving() {
    stuck 1 pausing flooding
    shows "^peal: PE 1: .*peal_connection_send.* for requests to be read by $address"
    shows "^  PE 1: waiting in peal_connection_send"
}

test_server_that_never_receives() {
    stuck 1 absent asking
    shows "^peal: PE 1: .*peal_connection_open.* for admission to $address"
    shows "^  PE 1: waiting in peal_connection_open"
}

"$1"

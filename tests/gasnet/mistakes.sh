#!/bin/bash
# Usage: mistakes.sh PROGRAM [PEALRUN-OPTION...]
# Each mistake ends the job with status 1 and a line on its cause.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

"$1" >cases
[[ -s cases ]] || fail "no cases"
while read -r name cause; do
    expect 1 "$PEALRUN" -n 2 "${@:2}" "$1" "$name" </dev/null
    some_pe_said ".*$cause"
done <cases

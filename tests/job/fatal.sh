#!/bin/bash
# Usage: fatal.sh PROGRAM [PEALRUN-OPTION...]
# Each mistake in fatal.c must end the job with one line that names the PE, the routine and the
# cause, and must write nothing.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

head -c 4096 /dev/zero >zeros
"$1" >cases
[[ -s cases ]] || fail "no cases"
while read -r name routine cause; do
    echo "$name"
    cp zeros witness
    expect 1 "$PEALRUN" -n 3 "${@:2}" "$1" "$name" witness </dev/null
    output_matches "^peal: PE 2: $routine: .*($cause)"
    (($(output | grep -vc '^pealrun: ') == 1)) || fail "there is more than one line"
    (($(output | wc -l) <= 2)) || fail "the launcher added more than one line"
    cmp -s zeros witness || fail "memory was written"
done <cases

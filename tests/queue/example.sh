#!/bin/bash
# Usage: example.sh PROGRAM
# An example gathers records from a file, and compares them itself with what pread gives.
program=$1
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

seq 300000 >records
"$program" records 1000 >printed 2>&1 || status=$?
cat printed
[ "${status:-0}" = 0 ] || exit "$status"
grep -q '^1000 records .* 0 wrong' printed || fail "no result"
expect 1 "$program" missing

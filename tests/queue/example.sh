#!/bin/sh
# Usage: example.sh TEST-FOLDER PROGRAM
# An example gathers records from a file, and compares them itself with what pread gives.
program=$2
# shellcheck source=../packaging/check.sh
. "$1/packaging/check.sh"

seq 300000 >records
"$program" records 1000 >printed 2>&1 || status=$?
cat printed
[ "${status:-0}" = 0 ] || exit "$status"
grep -q '^1000 records .* 0 wrong' printed || fail "no result"
expect_status 1 "$program" missing

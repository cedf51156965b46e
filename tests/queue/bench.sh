#!/bin/sh
# Usage: bench.sh TEST-FOLDER PEAL-BENCH
# The queue suite gives each of its rows, and leaves its file as it was.
bench=$2
# shellcheck source=../packaging/check.sh
. "$1/packaging/check.sh"

seq 200000 >data
before=$(cksum data && stat -c %y data)
set -- queue --rounds 1 --time 10 --no-progress
expect_status 0 "$bench" "$@" --json --file data
for row in null/1 null/64 mutex/64 commands-per-doorbell file-read; do
    expect_output "{\"name\":\"$row\",\"value\":"
done
expect_no_output '"value":0,'
expect_status 0 "$bench" "$@" --depth 2 --threads 2 --file data --case 'null/64,file-read'
[ "$(cksum data && stat -c %y data)" = "$before" ] || fail "the file has changed"

expect_status 0 "$bench" "$@" --case '*/1,file-read'
expect_no_output file-read
expect_status 2 "$bench" queue --case file-read
expect_status 2 "$bench" queue --file missing
expect_output 'No such file'
: >empty
expect_status 2 "$bench" queue --file empty

#!/bin/bash
# Usage: bench.sh PEAL-BENCH
# The queue suite gives each of its rows, and leaves its file as it was.
bench=$1
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

seq 200000 >data
before=$(cksum data && stat -c %y data)
set -- queue --rounds 1 --time 10 --no-progress
expect 0 "$bench" "$@" --json --file data
for row in null/1 null/64 mutex/64 commands-per-doorbell file-read; do
    output_has "{\"name\":\"$row\",\"value\":"
done
output_lacks '"value":0,'
expect 0 "$bench" "$@" --depth 2 --threads 2 --file data --case 'null/64,file-read'
[ "$(cksum data && stat -c %y data)" = "$before" ] || fail "the file has changed"

expect 0 "$bench" "$@" --case '*/1,file-read'
output_lacks file-read
expect 2 "$bench" queue --case file-read
expect 2 "$bench" queue --file missing
output_has 'No such file'
: >empty
expect 2 "$bench" queue --file empty

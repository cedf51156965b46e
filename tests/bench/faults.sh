#!/bin/bash
# One wrong operation must be counted exactly, fail its own case and no other, and fail the run.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
bench=$1

# detects FAULT CASE WRONG_RESULTS, in the suite that `suite` gives, beside the case `sound`.
detects() {
    FAULT=$1 expect 1 "$PEALRUN" -n 2 "$bench" "${suite[@]}" --case "$2,$sound" --rounds 1 \
        --no-progress
    output_matches "^$2(/[^ ]+)? .* $3 WRONG$"
    output_matches "^$sound(/[^ ]+)? .* ok$"
}

export FAULTY_PE=1
suite=(updates --table 16 --updates 8 --blocks 4 --passes 1 --no-mpi) sound=bulk-put
detects lost-add plain-add 1
detects lost-add session-add 1
detects misdirected-add plain-add 2
detects late-fetch plain-fetch-add 1
detects lost-key plain-probe 1
detects doubled-key plain-probe 1
detects wrong-reply native-probe-reply 1
detects wrong-get plain-get 1
detects short-get plain-get-block 1
detects lost-put plain-put 1
detects stray-put plain-put 1
detects short-put plain-put-signal 1
detects lost-signal plain-put-signal 1

# A sparse pass is checked by undoing it, and a dense one against a copy.
sound=plain-put
for words in 65537 257; do
    suite=(updates --words "$words" --updates 8 --passes 1 --distribution uneven --zipf --hot-pe
        --no-mpi)
    detects lost-update bulk-inc 1
    detects lost-update bulk-add-16 1
    detects narrowed-integer bulk-add-wide 1
    detects narrowed-double bulk-add-double 1
done

# The fault strikes in a trial pass.
suite=(updates --table 16 --updates 14 --limit 1 --no-mpi)
detects lost-add plain-add 1

suite=(collectives --time 2 --bytes 24) sound=barrier
detects wrong-sum sum 1
detects wrong-broadcast broadcast 1
sound=sum
detects lost-put barrier 1

suite=(memory --updates 8) sound=aggregated
detects lost-add plain 1
detects misdirected-add plain 2

FAULTY_PE=0
suite=(latency --time 2) sound=fetch-add-global
detects lost-put put 1
detects lost-put put-global 1
detects wrong-get get 1
detects late-fetch fetch-add 1
detects wrong-put ping-pong 1
detects short-put put-bandwidth 1
detects short-put put-bandwidth-computing 1
detects short-get get-bandwidth 1

#!/bin/bash
# peal-bench's command line and the form of its output.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
bench=$BUILD_DIR/bin/peal-bench
small=(updates --table 8 --updates 8 --rounds 2 --passes 1 --no-progress)

# prints STATUS COUNT PATTERN COMMAND...: so many lines of the output match the pattern.
prints() {
    expect "$1" "${@:4}"
    output_counts "$2" "$3"
}

prints 0 1 '^Suite updates' "$bench" --help
prints 0 1 '--words N .*\[30000001;' "$PEALRUN" -n 3 "$bench" updates --help
prints 0 2 '^(habu|bulk)-add$' "$bench" updates --list --case 'habu-add,bulk-a?d'

prints 2 1 'name a suite' "$bench"
prints 2 1 "'nothing' is not a suite" "$PEALRUN" -n 3 "$bench" nothing
prints 2 1 '--tables is not an option' "$bench" updates --tables 3
prints 2 1 '--table needs a value' "$bench" updates --table
prints 2 1 '--json takes no value' "$bench" updates --json=1
for value in 3 33 -1 10x '' 99999999999999999999; do
    prints 2 1 '--table takes a whole number from 4 to 32' "$bench" updates --table "$value"
done
for value in 0 '1,' ',1' '1,,2' "$(seq -s, 33)"; do
    prints 2 1 '--blocks takes a list' "$bench" updates --blocks "$value"
done
prints 2 1 '--blocks has a size larger' "$bench" "${small[@]}" --blocks 257
prints 2 1 '--words takes a whole number from 16 to' "$bench" updates --words 15
prints 2 1 '--distribution takes block, cyclic or uneven' "$bench" updates --distribution random
prints 2 1 '--threads is more' "$bench" "${small[@]}" --threads 257
prints 2 1 "no case matches 'habu-sub'" "$bench" updates --case habu-add,habu-sub
prints 2 1 'latency needs at least 2 PEs' "$bench" latency
prints 2 1 'not a multiple of 8' "$bench" collectives --bytes 12
prints 2 1 'runs on one thread' "$bench" memory --threads 2
prints 0 1 '^ping-pong$' "$bench" latency --list

number='[0-9][0-9.e+-]*'
prints 0 1 "^habu-add +$number M/s +$number +$number  ok$" "$bench" "${small[@]}" --case habu-add
prints 0 1 "^habu-add +$number M/s +- +-  ok$" "$bench" "${small[@]}" --case habu-add --no-floor
prints 0 1 'words 512, .*rounds 3' "$bench" updates --table=9 --quick --case floor --no-progress
prints 0 1 'words 999, updates 77, cyclic 1, uneven 0, zipf 0, hot_pe 1' "$bench" "${small[@]}" \
    --words 999 --accesses 77 --distribution cyclic --hot-pe --case floor
prints 0 1 "^ping-pong +$number ns +$number +$number  ok$" \
    "$PEALRUN" -n 2 "$bench" latency --case ping-pong --time 2 --rounds 1 --no-progress
prints 0 6 "^[a-z]+/private-(max|mean) +$number MiB .* ok$" "$bench" memory --quick --no-progress

json=("$PEALRUN" -n 2 "$bench" "${small[@]}" --json --case habu-put-block --blocks '2,5')
prints 0 2 '^\{' "${json[@]}"
prints 0 2 "^\{\"name\":\"habu-put-block/[25]\",\"value\":$number,\"unit\":\"M/s\",\"floor\":$number,\
\"ratio\":$number,\"wrong\":0,\"suite\":\"updates\",\"pes\":2(,\"[a-z0-9_]+\":[0-9]+)+\}$" "${json[@]}"

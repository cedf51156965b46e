#!/bin/bash
# Usage: ending.sh ENDING
# A PE that ends the job lets the waiting PEs finish their writes, and fails it if one cannot.
ending=$1
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

# On a busy machine a PE may be too slow to be waited for, and the job then says so.
run() {
    for _ in 1 2 3 4 5 6 7 8 9 10; do
        head -c 512 /dev/zero | tee disk.0 >disk.1
        status=0
        "$PEALRUN" -n 2 --timeout 60 "$ending" "$1" >out 2>err || status=$?
        [[ $(output) == *"may still be working"* ]] || break
    done
    same "$status" "$2"
}

run -1 0
for pe in 0 1; do
    grep -q "PE $pe" "disk.$pe" || fail "PE $pe's write was lost"
done
for pe in 0 1; do
    run $pe 1
    output_has "PE $pe: exit: disk.$pe: failed commands"
done

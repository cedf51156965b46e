#!/bin/sh
# Usage: ending.sh TEST-FOLDER ENDING PEALRUN
# A PE that ends the job lets the waiting PEs finish their writes, and fails it if one cannot.
ending=$2 pealrun=$3
# shellcheck source=../packaging/check.sh
. "$1/packaging/check.sh"

# On a busy machine a PE may be too slow to be waited for, and the job then says so.
run() {
    for _ in 1 2 3 4 5 6 7 8 9 10; do
        head -c 512 /dev/zero | tee disk.0 >disk.1
        status=0
        output=$("$pealrun" -n 2 --timeout 60 "$ending" "$1" 2>&1) || status=$?
        case $output in *"may still be working"*) ;; *) break ;; esac
    done
    [ "$status" = "$2" ] || fail "status $status, not $2: $output"
}

run -1 0
for pe in 0 1; do
    grep -q "PE $pe" "disk.$pe" || fail "PE $pe's write was lost: $output"
done
for pe in 0 1; do
    run $pe 1
    expect_output "PE $pe: exit: disk.$pe: failed commands"
done

#!/bin/bash
# Usage: settings.sh LIFECYCLE
# A bad value is an error, and an unknown name a warning.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
program=$1

for setting in SHMEM_SYMMETRIC_SIZE=lots SHMEM_SYMMETRIC_SIZE=-1M SHMEM_SYMMETRIC_SIZE=1e30 \
    SMA_SYMMETRIC_SIZE=12q PEAL_HUGE_PAGES=maybe PEAL_VECTOR=wide PEAL_WAIT_WARNING=1.5x \
    SHMEM_SYMMETRIC_HEAP_SIZE=big; do
    expect 0 env "$setting" "$program" bad_setting
    output_has "${setting%=*}"
    expect 1 env "$setting" "$PEALRUN" -n 2 "$program" plain
    output_has "${setting%=*}"
done

for setting in SHMEM_SYMMETRIC_SIZE=0.5g PEAL_HUGE_PAGES=off PEAL_VECTOR=scalar "PEAL_CHECK= Yes " \
    PEALING=1 PEAL_VECTOR= SHMEM_INFO= "PEAL_REPORT= " PEAL_OTHER= PEAL_WAIT_WARNING=1.5m \
    PEAL_LINK_TIMEOUT=off; do
    expect 0 env "$setting" "$PEALRUN" -n 2 "$program" plain
    same "$(output)" ""
done

expect 1 env PEAL_CHECK=maybe "$program" plain
output_matches 'PEAL_CHECK=maybe is invalid: expected off.on'
expect 0 env peal_check=1 "$program" plain
output_has "peal_check; did you mean PEAL_CHECK"
expect 0 env PEAL_HUGE_PAGE=on "$PEALRUN" -n 3 "$program" plain
said "warning.*PEAL_HUGE_PAGE; did you mean PEAL_HUGE_PAGES"
same "$(<out)" ""

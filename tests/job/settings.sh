#!/usr/bin/env bash
# settings.sh LIFECYCLE LAUNCHER...: a bad value is an error, and an unknown name a warning.
set -euo pipefail

program=$1
shift
launcher=("$@")

# expect succeeds|fails PATTERN NAME=VALUE COMMAND...: an empty pattern asks for no output at all.
expect() {
    local wanted=$1 pattern=$2 outcome=succeeds
    shift 2
    output=$(timeout 20 env "$@" 2>&1) || outcome="fails with $?"
    if [[ $outcome != "$wanted"* || $outcome == *12[4-9] || $outcome == *1[3-9][0-9] ||
        ! $output =~ ${pattern:-^$} ]]; then
        printf '%s: %s; wanted "%s" and output like "%s", got:\n%s\n' \
            "$*" "$outcome" "$wanted" "$pattern" "$output"
        exit 1
    fi
}

for setting in SHMEM_SYMMETRIC_SIZE=lots SHMEM_SYMMETRIC_SIZE=-1M SHMEM_SYMMETRIC_SIZE=1e30 \
    SMA_SYMMETRIC_SIZE=12q PEAL_HUGE_PAGES=maybe PEAL_VECTOR=wide PEAL_WAIT_WARNING=1.5x \
    SHMEM_SYMMETRIC_HEAP_SIZE=big; do
    expect succeeds "${setting%=*}" "$setting" "$program" bad_setting
    expect fails "${setting%=*}" "$setting" "${launcher[@]}" -n 2 "$program" plain
done

for setting in SHMEM_SYMMETRIC_SIZE=0.5g PEAL_HUGE_PAGES=off PEAL_VECTOR=scalar "PEAL_CHECK= Yes " \
    PEALING=1 PEAL_VECTOR= SHMEM_INFO= "PEAL_REPORT= " PEAL_OTHER= PEAL_WAIT_WARNING=1.5m PEAL_LINK_TIMEOUT=off; do
    expect succeeds "" "$setting" "${launcher[@]}" -n 2 "$program" plain
done

expect fails 'PEAL_CHECK=maybe is invalid: expected off.on' PEAL_CHECK=maybe "$program" plain
expect succeeds "peal_check; did you mean PEAL_CHECK" peal_check=1 "$program" plain
expect succeeds "warning.*PEAL_HUGE_PAGE; did you mean PEAL_HUGE_PAGES" PEAL_HUGE_PAGE=on "${launcher[@]}" -n 3 "$program" plain
if [[ $output == *$'\n'* ]]; then
    printf 'the job warned more than once:\n%s\n' "$output"
    exit 1
fi

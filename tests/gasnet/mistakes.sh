#!/usr/bin/env bash
# mistakes.sh PROGRAM LAUNCHER...: each mistake ends the job with status 1 and a line on its cause.
set -euo pipefail
program=$1
shift
cases=$("$program")
[[ -n $cases ]]
failures=0
while read -r name line; do
    status=0
    output=$(timeout 20 "$@" "$program" "$name" </dev/null 2>&1) || status=$?
    if ((status != 1)) || ! grep -Eq "^peal: PE [0-9]+: .*$line" <<<"$output"; then
        printf '%s: status %d, and expected: %s\n%s\n' "$name" "$status" "$line" "$output"
        failures=$((failures + 1))
    fi
done <<<"$cases"
((failures == 0))

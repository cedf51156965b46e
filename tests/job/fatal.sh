#!/usr/bin/env bash
# fatal.sh PROGRAM PES LAUNCHER...: each mistake in fatal.c must end the job, non-zero, with one
# line that names the PE, the routine and the cause, and must write nothing.
set -euo pipefail

program=$1 pes=$2
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
head -c 4096 /dev/zero >"$scratch/zeros"
"$program" >"$scratch/cases"
test -s "$scratch/cases"
failures=0

fail() {
    echo "$name: $1; the job said:"
    cat "$scratch/output"
    failures=$((failures + 1))
}

while read -r name routine cause; do
    cp "$scratch/zeros" "$scratch/witness"
    status=0
    timeout 20 "$@" -n "$pes" "$program" "$name" "$scratch/witness" \
        </dev/null >"$scratch/output" 2>&1 || status=$?
    pattern="^peal: PE $((pes - 1)): $routine: .*($cause)"

    # 124 is the time-out, and anything higher a signal.
    if ((status == 0 || status >= 124)); then
        fail "the exit status is $status"
    elif ! grep -Eq "$pattern" "$scratch/output"; then
        fail "no line matches $pattern"
    elif (($(grep -vc '^pealrun: ' "$scratch/output") > 1)); then
        fail "there is more than one line"
    elif (($(wc -l <"$scratch/output") > 2)); then
        fail "the launcher added more than one line"
    elif ! cmp -s "$scratch/zeros" "$scratch/witness"; then
        fail "memory was written"
    fi
done <"$scratch/cases"

echo "$failures of $(wc -l <"$scratch/cases") cases failed"
((failures == 0))

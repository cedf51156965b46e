#!/usr/bin/env bash
# cases.sh PROGRAM GROUP LAUNCHER...: runs each case of the group on 3 PEs, several at a time,
# since most of them only wait.
set -euo pipefail

program=$1 group=$2
shift 2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
[[ $group != checked ]] || export PEAL_CHECK=1
"$program" "$group" >"$scratch/cases"
test -s "$scratch/cases"

judge() {
    local name=$1 pattern=$2 output=$scratch/$1.out status=0 wanted=1 problem=
    shift 2
    timeout -k 5 40 "$@" -n 3 "$program" "$group" "$name" </dev/null >"$output" 2>&1 || status=$?
    [[ $group != correct ]] || wanted=0
    [[ $pattern != \?* || -s $output ]] || pattern=
    pattern=${pattern#\?}
    if ((status != wanted)); then
        problem="the exit status is $status"
    elif [[ -z $pattern && -s $output ]]; then
        problem="it is not silent"
    elif [[ -n $pattern ]] && ! grep -Eq "^peal: .*($pattern)" "$output"; then
        problem="no line matches $pattern"
    fi
    [[ -z $problem ]] || printf '%s: %s; the job said:\n%s\n' "$name" "$problem" "$(<"$output")" \
        >"$scratch/$name.failed"
}

running=0
while read -r name pattern; do
    ((running++ < 12)) || wait -n
    judge "$name" "$pattern" "$@" &
done <"$scratch/cases"
wait

shopt -s nullglob
failed=("$scratch"/*.failed)
cat /dev/null "${failed[@]}"
echo "${#failed[@]} of $(wc -l <"$scratch/cases") cases failed"
((${#failed[@]} == 0))

#!/bin/bash
# Usage: cases.sh PROGRAM GROUP [PEALRUN-OPTION...]
# Runs each case of the group on 3 PEs, several at a time, since most of them only wait.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

program=$1 group=$2 options=("${@:3}") wanted=1
[[ $group != correct ]] || wanted=0
[[ $group != checked ]] || export PEAL_CHECK=1

# judge NAME PATTERN: an empty pattern asks for silence, and one that starts with ? allows it.
judge() {
    mkdir "$1"
    cd "$1"
    expect $wanted "$PEALRUN" -n 3 "${options[@]}" "$program" "$group" "$1" </dev/null
    if [[ -z $2 ]]; then
        [[ ! -s out && ! -s err ]] || fail "$1 is not silent"
    elif [[ $2 != \?* || -s out || -s err ]]; then
        output_matches "^peal: .*(${2#\?})"
    fi
    touch passed
}

"$program" "$group" >cases
[[ -s cases ]] || fail "no cases"
running=0
while read -r name pattern; do
    ((running++ < 12)) || wait -n || true
    judge "$name" "$pattern" &
done <cases
wait

while read -r name _; do
    [[ -e $name/passed ]] || fail "$name"
done <cases

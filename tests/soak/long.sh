#!/bin/bash
# Usage: long.sh BUILD SECONDS [SEED]
# Runs soak jobs for so long. Each job's shape follows from its seed, so `long.sh BUILD 0 SEED`
# repeats one. A hang is explained, and counts as a failure.
set -euo pipefail
build=${1:?the build folder} seconds=${2:?how many seconds} seed=${3:-$(date +%s)}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for (( ; ; seed++)); do
    RANDOM=$seed
    pes=$((1 + RANDOM % 16)) threads=$((1 + RANDOM % 4)) options=() wrapper=()
    nodes=$((RANDOM % 3 ? 1 + RANDOM % pes : 1))
    ((nodes == 1)) || options+=(--nodes "$nodes")
    # shellcheck disable=SC2016 # the PEs expand it, so that hosts take PEs in turn
    ((nodes == 1 || RANDOM % 3)) || wrapper=(sh -c 'PEAL_NODE=$((PMI_RANK % $0)) exec "$@"' "$nodes")
    ((RANDOM % 3)) || options+=(-x PEAL_ROUTING=two-hop)
    ((RANDOM % 4)) || options+=(-x PEAL_CHECK=1)
    ((RANDOM % 4)) || options+=(--report "$scratch/report.json")
    echo "seed $seed: $pes PEs of $threads threads ${options[*]}${wrapper:+, hosts in turn}"
    "$build/bin/pealrun" -n $pes --timeout 120 "${options[@]}" "${wrapper[@]}" \
        "$build/tests/soak_job" "$seed" $((3 + 200 / (pes * threads))) $threads
    ((SECONDS < seconds)) || break
done

#!/bin/bash
# The arithmetic and refusals of bench/compare and bench/targets; none needs a peer.
set -u
export LC_ALL=C
bench=$1 failures=0

check() {
    if [[ $2 != "$1" ]]; then
        printf 'wanted:\n%s\ngot:\n%s\n' "$1" "$2"
        failures=$((failures + 1))
    fi
}

# The median of the ratios (10) is not the ratio of the medians (4).
records() {
    printf '%s %s add %s M/s\n' peal 1 100 peer 1 10 peal 2 9 peer 2 5 peal 3 20 peer 3 1
    printf '%s %s startup %s ms\n' peal 1 2 peer 1 100 peal 2 4 peer 2 100 peal 3 5 peer 3 100
    printf '%s %s lonely %s M/s\n' peal 1 1 peal 2 1 peal 3 1
}
check $'add 20.00 5.00 M/s 10.000\nstartup 4.00 100.00 ms 25.000' \
    "$(records | awk -v pairs=3 -f "$bench/compare.awk" | tail -n +2 | tr -s ' ')"

floors() {
    printf '%s\n' 'a heading'
    printf 'medians %s\n' 'add 30 50 M/s 0.6' 'sum/8 5 4 ns 1.25' 'other 1 1 ns 1' |
        awk -v peer_name=floor -f "$bench/compare.awk"
}
check $'p add 30.00 50.00 M/s floor 0.600 0.6 met\np sum/8 5.00 4.00 ns floor 0.800 0.9 MISSED
p other 1.00 1.00 ns floor 1.000 - -' "$(floors | awk -v part=p -v goals=' add=0.6 sum=0.9 other ' \
    -v format='%s %s %s %s %s %s %s %s %s\n' -f "$bench/targets.awk")"

check $'targets: \'x\' is not a part; try --help\n2' "$("$bench/targets" x 2>&1; echo $?)"
check $'compare: --nodes is more than the 2 PEs\n2' "$("$bench/compare" --nodes 3 latency 2>&1; echo $?)"
check $'compare: --peer ucx needs latency or messages, -n 2 and --nodes 2\n2' \
    "$("$bench/compare" --peer ucx latency 2>&1; echo $?)"
check $'compare: --peer mpi needs updates\n2' "$("$bench/compare" --peer mpi latency 2>&1; echo $?)"
check $'compare: --versus and --versus-n need --peer self\n2' \
    "$("$bench/compare" --versus --table=9 updates 2>&1; echo $?)"
check $'compare: -p takes 7 or more, not \'6\'\n2' "$("$bench/compare" -p 6 updates 2>&1; echo $?)"
check $'compare: -n needs a value\n2' "$("$bench/compare" -n 2>&1; echo $?)"
check $'compare: name a suite; try --help\n2' "$("$bench/compare" 2>&1; echo $?)"
exit $((failures > 0))

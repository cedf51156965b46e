#!/bin/bash
# bench/compare's arithmetic and refusals; neither needs the peer.
set -u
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
check $'add 20.00 5.00 M/s 10.00\nstartup 4.00 100.00 ms 25.00' \
    "$(records | LC_ALL=C awk -v pairs=3 -f "$bench/compare.awk" | tail -n +2 | tr -s ' ')"

check $'compare: -p takes 7 or more, not \'6\'\n2' "$("$bench/compare" -p 6 updates 2>&1; echo $?)"
check $'compare: -n needs a value\n2' "$("$bench/compare" -n 2>&1; echo $?)"
check $'compare: name a suite; try --help\n2' "$("$bench/compare" 2>&1; echo $?)"
exit $((failures > 0))

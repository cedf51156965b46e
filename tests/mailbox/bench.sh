#!/bin/bash
# Usage: bench.sh PEAL-BENCH PEALRUN
# Every case of the mailbox suite gives a row with right results, alone and under a launcher.
set -euo pipefail
suite=("$1" mailbox --rounds 1 --time 1 --no-progress --json)

[[ $("$1" mailbox --list | grep -Ec '^(round-trip/(1|256|4096)|unix-socket/256)$') == 4 ]]

rows=$("${suite[@]}" --clients 70)
echo "$rows"
diff <("$1" mailbox --clients 70 --list) \
    <(sed -n 's/^{"name":"\([^"]*\)","value":[0-9].*"wrong":0,.*/\1/p' <<<"$rows")
grep -q '^{"name":"round-trip/70",.*"unit":"ns","floor"' <<<"$rows"

[[ $("$2" -n 2 "${suite[@]}" --case round-trip/1 | grep -c '"wrong":0') == 1 ]]

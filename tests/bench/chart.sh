#!/bin/sh
# Usage: chart.sh CHART PEAL-BENCH
set -eu
picture=$(printf '%s\n' '{"name":"a","value":50,"unit":"M/s","floor":100,"ratio":0.5}' \
    '{"name":"b/8","value":2.5e1,"unit":"M/s"}' | "$1" 'x < y & z')
for expected in 'x &lt; y &amp; z' 'width="210.0"' 'width="105.0"' 'x="619.0"' '>b/8<'; do
    case $picture in
    *"$expected"*) ;;
    *) echo "no $expected in: $picture" && exit 1 ;;
    esac
done
"$2" updates --table 10 --updates 10 --rounds 1 --passes 1 --case bulk-add --no-mpi --json |
    "$1" Real | grep -q '>bulk-add<'
if "$1" Empty </dev/null; then exit 1; fi

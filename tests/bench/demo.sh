#!/bin/bash
# Usage: demo.sh DEMO
# What the demo says of each outcome. A script stands in for pealrun, and prints ROWS.
set -u
demo=$1 failures=0
build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT
mkdir "$build/bin"
cat >"$build/bin/pealrun" <<'SCRIPT'
#!/bin/sh
case $* in
*plain-inc*) echo '{"name":"plain-inc","value":20}' ;;
*) printf '%s\n' "$ROWS" && exit "$STATUS" ;;
esac
SCRIPT
chmod +x "$build/bin/pealrun"

# expect STATUS LINES MORE-ROWS PATTERN
expect() {
    local output status bulk='{"name":"bulk-inc","value":300,"pes":2,"words":1e7,"updates":8388608}'
    output=$(STATUS=$1 ROWS=$bulk$'\n'$3 "$demo" "$build" 2>&1)
    status=$?
    if ((status != $1)) || [[ $(wc -l <<<"$output") != "$2" || ! $output =~ $4 ]]; then
        printf 'wanted status %s and %s lines with /%s/, got status %s and:\n%s\n' \
            "$1" "$2" "$4" "$status" "$output"
        failures=$((failures + 1))
    fi
}

expect 0 6 '{"name":"bulk-inc/over-mpi","value":300,"floor":200}' \
    '^2 processes shared 20 million .* 17 million times.* 300 million.* 15\.0 times.* 1\.5 times.*checked'
expect 0 6 '{"name":"bulk-inc/over-mpi","value":300,"floor":400}' '400 million.* at 75% of that'
expect 0 6 'peal-bench: no MPI baseline: it is absent' 'MPI +not measured: it is absent'
expect 1 2 'peal-bench: wrong results in 1 case' 'wrong results'
exit $((failures > 0))

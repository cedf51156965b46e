#!/bin/bash
# Open MPI's options: each is honoured, or refused before any PE starts.
# shellcheck disable=SC2016 # the PEs expand the quoted variables
# shellcheck disable=SC2086 # several words in a variable
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

oshrun=$(dirname "$PEALRUN")/oshrun

# starts COUNT OPTIONS...
starts() {
    for words in "${@:2}"; do
        expect 0 "$oshrun" $words sh -c 'echo $PMI_SIZE'
        same "$words: $(sort -u out), $(wc -l <out)" "$words: $1, $1"
        silent
    done
}

# refuses PATTERN OPTIONS...
refuses() {
    for words in "${@:2}"; do
        expect 2 "$oshrun" $words echo ran
        said "^pealrun: .*$1"
        [[ ! -s out ]] || fail "a PE ran after $words"
    done
}

test_counts() {
    starts 3 '-c 3' '--n 3' '-N 3' '-npernode 3' '--map-by ppr:3:node' '-np 3 --npernode=4'
    starts 1 -pernode
    refuses 'more than the 2' '-n 3 -N 2' '-n 3 --map-by ppr:2:node'
    refuses 'cannot go with' '--nodes 2 -N 2' '-n 2 --nodes 2 --map-by node' '-n 2 --nodes 2 -H localhost'
}

test_options_that_change_nothing() {
    starts 2 '--oversubscribe --allow-run-as-root -np 2' '-oversubscribe -q -v -n 2 --prefix /usr' \
        '--mca btl ^openib -mca spml ucx --gmca a -1 -n 2' '-n 2 --map-by slot --bind-to none' \
        '-n 2 --map-by :OVERSUBSCRIBE' '-n 2 --map-by node -timeout 60 --report-state-on-timeout'
    expect 0 "$PEALRUN" -v
    grep -q '^pealrun ' out || fail "no version"
    expect 0 "$PEALRUN" -H
    grep -q '^Usage: ' out || fail "no usage"
}

test_hosts() {
    local name
    name=$(uname -n)
    printf '# two\n\n%s slots=2 max_slots=9\nlocalhost # one\n' "$name" >counted
    printf 'localhost\n%.0s' 1 2 3 >repeated
    echo localhost >bare
    starts 3 '-H localhost:3' "--host $name,127.0.0.1,::1" "-host ${name^^}:2,localhost" \
        '-n 3 -H localhost' '--hostfile counted' '-machinefile repeated' '-n 3 --hostfile bare'
    printf 'localhost\nother.invalid slots=2\n' >two
    echo 'localhost port=22' >odd
    refuses 'names other.invalid, and pealrun starts PEs only on this host' \
        '-n 1 -H localhost,other.invalid:2' '-n 1 --hostfile two'
    refuses 'only on this host' "-n 1 -H ${name}x" '-n 1 -H 192.0.2.1' '-n 1 -H 2001:db8::1'
    refuses 'number of slots' '-H localhost:0' '-H localhost:x'
    refuses 'give the number of PEs' '--hostfile bare'
    refuses 'cannot read absent' '--hostfile absent'
    refuses 'names no host' '--hostfile /dev/null'
    refuses 'HOST slots=N, not "port"' '--hostfile odd'
}

test_folder_and_streams() {
    mkdir inner
    expect 0 "$oshrun" -n 1 -wdir inner sh -c 'pwd -P'
    printed "$(pwd -P)/inner"
    expect 0 "$oshrun" -n 1 --wd inner --report r.json "$PROGRAM" init
    [[ -s r.json ]] || fail "the report is not where the command named it"
    refuses 'cannot enter absent' '-n 1 --wdir absent'
    expect 0 "$oshrun" -n 1 --stdin 0 cat <<<text
    printed text
    expect 0 "$oshrun" -n 1 --stdin none --merge-stderr-to-stdout sh -c 'cat; echo loud >&2' <<<text
    printed loud
    silent
}

test_binding() {
    local show=(sed -n 's/^Cpus_allowed_list:\t//p' /proc/self/status) all
    all=$("${show[@]}")
    expect 0 "$oshrun" -n 2 --map-by core --bind-to none --report-bindings "${show[@]}"
    printed "$all" "$all"
    grep -qx 'pealrun: PE 1 is not bound' err || fail "no report"
    if [[ -z ${BINDS-} ]]; then
        refuses 'hwloc is missing' '-n 1 --bind-to core'
        return
    fi
    expect 0 "$oshrun" -n 1 --bind-to hwthread:overload-allowed --report-bindings "${show[@]}"
    said "^pealrun: PE 0 is bound to CPUs $(<out)\$"
    expect 0 taskset -c "${all##*[-,]}" "$oshrun" --map-by ppr:2:core "${show[@]}"
    printed "${all##*[-,]}" "${all##*[-,]}"
    refuses 'too few cores' '-n 2 --map-by slot:PE=9000' '-n 9000 --cpus-per-proc 1'
}

test_refusals() {
    refuses "cannot honour Open MPI's" '-n 1 --tag-output' '-n 1 -cpu-set 0' '-n 1 --rank-by=core' \
        '-n 1 -nolocal' '-n 1 -rf file'
    refuses 'mca_base_env_list; use -x' '-n 1 --mca mca_base_env_list A=1'
    refuses 'takes hwthread, core' '-n 1 --bind-to cpu-list' '-n 1 --map-by seq' '--map-by ppr:2'
    refuses 'the modifier' '-n 1 --map-by core:nooversubscribe' '-n 1 --bind-to core:ordered'
    refuses 'takes 0 or none' '-n 2 --stdin 1'
    refuses 'runs one program' '-n 1 true : -n 1'
    refuses 'unknown option --xterm' '-n 1 --xterm 0'
    expect 2 "$oshrun" -n 1 --mca btl
    said 'needs a name and a value'
    expect 0 "$PEALRUN" -n 1 echo a : b
    printed 'a : b'
}

"$1"

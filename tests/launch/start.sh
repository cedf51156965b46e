#!/bin/bash
# The command line of pealrun, and what each PE starts with.
# shellcheck disable=SC2016 # the PEs expand the quoted variables
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

test_help_and_version() {
    for tool in "$PEALRUN" "$(dirname "$PEALRUN")/oshrun"; do
        expect 0 "$tool" --help
        grep -q '^Usage: ' out || fail "no usage"
        expect 0 "$tool" --version
        grep -Eq '^pealrun .* [0-9]+\.[0-9]+' out || fail "no version"
    done
}

test_spellings() {
    for words in '-n 2' '-np 2' '--np=2' '-n2' '-n 2 --'; do
        # shellcheck disable=SC2086 # several words
        expect 0 "$PEALRUN" $words printf '%s,%s,%s\n' -n 'a b' --help
        printed '-n,a b,--help' '-n,a b,--help'
    done
}

test_spaces_and_case() {
    local show='echo $PEAL_NODE "$A"'
    expect 0 "$PEALRUN" -NP ' 2 ' --Nodes = 2 '--bind  NONE' --TIMEOUT= ' 1.5 Min' -x ' A= b' sh -c "$show"
    printed '0  b' '1  b'
    expect 0 "$PEALRUN" '-n 2' --nodes '=1' ' --bind=Cores ' --timeout Off -X A=b sh -c "$show"
    printed '0 b' '0 b'
}

# refuses OPTION ALLOWED VALUE...
refuses() {
    for value in "${@:3}"; do
        expect 2 "$PEALRUN" -n 1 "$1" "$value" true
        said "^pealrun: $1 takes .*$2.*, not \"$value\"\$"
    done
}

test_refusals_say_what_is_allowed() {
    refuses -n '1 to 65536' 0 65537 '1 2' two 1.5 ''
    refuses --nodes '1 to 65536' 0 x
    refuses --bind 'cores or none' all 'no ne'
    refuses --timeout seconds soon -1 nan inf 0x10 1e3 '5 parsecs' 1.2.3 99999999999999 . ''
    refuses -x NAME=VALUE 'A B=1'
    expect 2 "$PEALRUN" -N 2 true
    said 'either of -n, the number of PEs, and --nodes'
    expect 2 "$PEALRUN" -n 2 --time 5 true
    said 'unknown option --time; the options are .*--timeout'
}

test_bad_usage() {
    for words in '' -n '-n 2' true '-n 0 true' '-n -1 true' '-n 2x true' '-n 99999999999 true' \
        '-n 2 --unknown true' '-n 2 --bind all true' '-n 2 -x =1 true' '-n 2 --nodes' \
        '-n 2 --nodes 0 true' '-n 2 --nodes -1 true' '--nodes 3 -n 2 true'; do
        # shellcheck disable=SC2086 # several words
        expect 2 "$PEALRUN" $words
        said '^pealrun: '
    done
}

test_program_that_cannot_run() {
    expect 127 "$PEALRUN" -n 4 ./absent
    said 'cannot run ./absent: No such file'
    echo true >local-program
    expect 126 "$PEALRUN" -n 4 ./local-program
    said 'cannot run ./local-program: Permission denied'
    chmod +x local-program
    expect 127 env PATH=/usr/bin "$PEALRUN" -n 4 local-program
    said 'put \./ before it'
}

test_environment() {
    expect 0 env KEPT=k NAMED=n SET=old "$PEALRUN" -n 2 -x NAMED -x 'SET=a=b c' \
        sh -c 'echo $PMI_RANK/$PMI_SIZE $KEPT $NAMED $SET ${HWLOC_PLUGINS_PATH-unset}'
    printed '0/2 k n a=b c unset' '1/2 k n a=b c unset'
    silent
    expect 0 "$PEALRUN" -n 1 -x NEVER_SET true
    said 'warning: -x NEVER_SET'
}

# nodes_of PES NODES: each PE's node, in the order of the PEs.
nodes_of() {
    "$PEALRUN" -n "$1" --nodes "$2" sh -c 'echo $PMI_RANK $PEAL_NODE' | sort -n | cut -d ' ' -f 2 | xargs
}

test_nodes() {
    same "$(nodes_of 2 1)" '0 0'
    same "$(nodes_of 3 3)" '0 1 2'
    same "$(nodes_of 5 2)" '0 0 0 1 1'
    same "$(nodes_of 6 4)" '0 0 1 2 2 3'
    local show='echo $UCX_TLS $UCX_NET_DEVICES ${PEAL_NODE-unset}'
    export UCX_TLS=rc UCX_NET_DEVICES=mlx5_0:1
    expect 0 "$PEALRUN" -n 2 --nodes=2 sh -c "$show"
    printed 'tcp lo 0' 'tcp lo 1'
    expect 0 "$PEALRUN" -n 1 sh -c "$show"
    printed 'rc mlx5_0:1 unset'
}

# stack_after LIMITS: the PE's stack limit in KiB, when pealrun starts under `ulimit LIMITS`.
stack_after() {
    bash -c "ulimit $1"' && exec "$PEALRUN" -n 1 sh -c "ulimit -s"'
}

test_stack_limit() {
    [[ $(ulimit -Hs) == unlimited ]] || skip "the stack has a hard limit"
    same "$(stack_after '-Ss 8192')" 262144
    same "$(stack_after '-Ss 500000')" 500000
    same "$(stack_after '-Ss 8192 && ulimit -Hs 20000')" 20000
}

test_many_pes_from_a_low_descriptor_limit() {
    ulimit -Sn 64
    expect 0 "$PEALRUN" -n 130 "$PROBE" ring
    same "$(sort -n out)" "$(seq -f '%.0f of 130' 0 129)"
}

test_too_few_descriptors() {
    ulimit -n 64
    expect 0 "$PEALRUN" -n 2 "$PROBE" ring
    expect 1 "$PEALRUN" -n 40 sleep 50
    said 'cannot start PE [0-9]+ of 40: Too many open files'
}

test_no_descriptor_leaks_into_a_pe() {
    local count='ls /proc/self/fd | wc -l' inherited
    expect 0 sh -c "$count"
    inherited=$(<out)
    expect 0 "$PEALRUN" -n 2 sh -c "$count"
    printed $((inherited + 2)) $((inherited + 2)) # the launcher's socket, and the shared file of wait tables
}

# cpus_under [COMMAND...]: a line for each CPU that each process may use.
cpus_under() {
    "$@" sed -n 's/^Cpus_allowed_list:\t//p' /proc/self/status | tr , '\n' |
        awk -F- '{ for (cpu = $1; cpu <= $NF; cpu++) print cpu }' | sort -n
}

test_pes_share_the_allowed_cpus() {
    [[ -n ${BINDS-} ]] || skip "built without hwloc"
    (($(cpus_under | wc -l) >= 2)) || skip "only one CPU is allowed"
    same "$(cpus_under "$PEALRUN" -n 2)" "$(cpus_under)"
    same "$(cpus_under "$PEALRUN" -n "$(cpus_under | wc -l)")" "$(cpus_under)"
}

test_unbound_pes_keep_the_inherited_mask() {
    local all last two
    all=$(cpus_under)
    last=$(tail -n 1 <<<"$all")
    two=$(tail -n 2 <<<"$all")
    same "$(cpus_under "$PEALRUN" -n 1)" "$all"
    same "$(cpus_under "$PEALRUN" -n 2 --bind none)" "$(sed p <<<"$all")"
    same "$(cpus_under taskset -c "$last" "$PEALRUN" -n 2)" "$last"$'\n'"$last"
    same "$(cpus_under taskset -c "${two/$'\n'/,}" "$PEALRUN" -n 3)" "$(sed 'p;p' <<<"$two")"
}

"$1"

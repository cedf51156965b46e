# shellcheck shell=bash
# The harness of every shell test. It moves to a scratch folder, which is removed at exit.
# peal_test sets SOURCE_DIR, BUILD_DIR, PEALRUN, HAS_UCX, HAS_PMIX and SANITIZED.
set -euo pipefail
export LC_ALL=C
time_limit=40 # seconds for each command of expect; a script may change it

scratch=$(readlink -f "$(mktemp -d)")
background=
clean_up() {
    [[ -z $background ]] || kill -KILL "$background" 2>/dev/null || true
    rm -rf "$scratch"
}
trap clean_up EXIT
cd "$scratch"
touch out err

fail() {
    echo "FAILED: $*"
    head -c 4000 out err
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

same() {
    [[ $1 == "$2" ]] || fail "got '$1', expected '$2'"
}

# expect STATUS COMMAND...: leaves its output in the files out and err.
expect() {
    local status=0
    if [[ $(type -t "$2") == function ]]; then
        "${@:2}" >out 2>err || status=$?
    else
        timeout -k 5 "$time_limit" "${@:2}" >out 2>err || status=$?
    fi
    [[ $status == "$1" ]] || fail "status $status, expected $1, from: ${*:2}"
}

# printed LINE...: standard output held exactly these, in any order.
printed() {
    same "$(sort out)" "$(printf '%s\n' "$@" | sort)"
}

# said PATTERN: standard error held one line, which matches.
said() {
    same "$(wc -l <err)" 1
    grep -Eq -e "$1" err || fail "standard error does not match: $1"
}

# some_pe_said PATTERN: standard error held a message of the library that starts so.
some_pe_said() {
    grep -Eq -e "^peal: PE [0-9]+: $1" err || fail "no PE said: $1"
}

silent() {
    [[ ! -s err ]] || fail "standard error is not empty"
}

# Both streams of the last command.
output() {
    cat out err
}

# output_has TEXT, output_lacks TEXT: literal text, in either stream.
output_has() {
    [[ $(output) == *"$1"* ]] || fail "the output lacks: $1"
}

output_lacks() {
    [[ $(output) != *"$1"* ]] || fail "the output has: $1"
}

# output_matches PATTERN: some line of either stream matches.
output_matches() {
    grep -Eq -e "$1" out err || fail "no line matches: $1"
}

# output_counts COUNT PATTERN: exactly so many lines match.
output_counts() {
    [[ $(output | grep -Ec -e "$2") == "$1" ]] || fail "expected $1 lines that match: $2"
}

eventually() {
    for _ in {1..2000}; do
        if "$@"; then return; fi
        sleep 0.01
    done
    fail "never true: $*"
}

has_lines() {
    [[ -f $2 && $(wc -l <"$2") -ge $1 ]]
}

# Whether every process listed in the file pids is dead. A zombie is: init may not reap.
all_gone() {
    local pid
    [[ -s pids ]] || fail "no process was recorded"
    while read -r pid; do
        if grep -qs '^State:.[^Z]' "/proc/$pid/status"; then return 1; fi
    done <pids
}

# ended COMMAND...: it fails by itself, before the time limit.
ended() {
    local status=0
    timeout -k 5 40 "$@" >out 2>err || status=$?
    ((status != 0 && status != 124 && SECONDS < 40)) || fail "status $status from: $*"
}

# start COMMAND..., then finish STATUS: the same as expect, in the background.
start() {
    "$@" >out 2>err &
    background=$!
}

finish() {
    local status=0
    wait "$background" 2>/dev/null || status=$?
    background=
    same "$status" "$1"
}

# Runs a shell command on a terminal of its own, typing standard input into it.
on_terminal() {
    SHELL=/bin/sh timeout -k 5 40 script -qec "$1" /dev/null
}

need_ucx() {
    [[ -n ${HAS_UCX-} ]] || skip "built without UCX"
}

need_terminal() {
    on_terminal true </dev/null >/dev/null 2>&1 || skip "script(1) cannot make a terminal"
}

# shellcheck shell=sh
# Sourced by shell tests: moves to a scratch folder that is removed at exit, and gives assertions.
set -eu

scratch=$(readlink -f "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    printf 'FAILED: %s\n' "$*" >&2
    exit 1
}

# expect_status STATUS COMMAND...   leaves what the command printed in $output
expect_status() {
    wanted=$1
    shift
    status=0
    output=$("$@" 2>&1) || status=$?
    [ $status -eq "$wanted" ] || fail "$* exited with $status, not $wanted: $output"
}

expect_output() {
    case $output in
    *"$1"*) ;;
    *) fail "expected '$1' in: $output" ;;
    esac
}

expect_no_output() {
    case $output in
    *"$1"*) fail "did not expect '$1' in: $output" ;;
    esac
}

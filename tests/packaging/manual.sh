#!/bin/sh
# Usage: manual.sh TEST-FOLDER BUILD
# Every tool has a manual page, which describes the options that its --help lists and no others.
tests=$1 build=$2
# shellcheck source=check.sh
. "$tests/check.sh"
export LC_ALL=C PEAL_CC=true PEAL_CXX=true
pages=$tests/../../man

options() {
    grep -oE '(^|[ [|])--?[A-Za-z][a-z:-]*' | tr -d ' [|' | sort -u
}

for tool in "$build"/bin/peal* "$build"/bin/osh*; do
    page=$pages/${tool##*/}.1
    [ -f "$page" ] || fail "${tool##*/} has no manual page"
    target=$(sed -n 's|^\.so man1/||p' "$page")
    [ -z "$target" ] || page=$pages/$target

    # In the help, options open an indented line, or are the alternatives of the usage line.
    expect_status 0 "$tool" --help
    printf '%s\n' "$output" |
        sed -En 's/^  (-([^ ]| [^ ])*).*/\1/p; s/^Usage: [^ ]+ (\[--.*)/\1/p' | options >helped
    [ -s helped ] || fail "found no option in the help of $tool"
    sed -n '/^\.TP/{n; s/\\f[BIRP]//g; s/\\-/-/g; s/"//g; p;}' "$page" | options >described
    output=$(diff helped described) ||
        fail "options only in ${tool##*/} --help (<) or only in its page (>): $output"

    if command -v groff >/dev/null; then
        expect_status 0 groff -man -ww -z -Tutf8 "$page"
        [ -z "$output" ] || fail "$output"
    fi
done

#!/bin/bash
# Every tool has a manual page, which describes the options that its --help lists and no others.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
export PEAL_CC=true PEAL_CXX=true
pages=$SOURCE_DIR/man

options() {
    grep -oE '(^|[ [|])--?[A-Za-z][a-z:-]*' | tr -d ' [|' | sort -u
}

for tool in "$BUILD_DIR"/bin/peal* "$BUILD_DIR"/bin/osh*; do
    page=$pages/${tool##*/}.1
    [ -f "$page" ] || fail "${tool##*/} has no manual page"
    target=$(sed -n 's|^\.so man1/||p' "$page")
    [ -z "$target" ] || page=$pages/$target

    # In the help, options open an indented line, or are the alternatives of the usage line.
    expect 0 "$tool" --help
    output |
        sed -En 's/^  (-([^ ]| [^ ])*).*/\1/p; s/^Usage: [^ ]+ (\[--.*)/\1/p' | options >helped
    [ -s helped ] || fail "found no option in the help of $tool"
    sed -n '/^\.TP/{n; s/\\f[BIRP]//g; s/\\-/-/g; s/"//g; p;}' "$page" | options >described
    diff helped described >out ||
        fail "options only in ${tool##*/} --help (<) or only in its page (>)"

    if command -v groff >/dev/null; then
        expect 0 groff -man -ww -z -Tutf8 "$page"
        same "$(output)" ""
    fi
done

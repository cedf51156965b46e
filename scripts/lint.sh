#!/bin/sh
# Usage: lint.sh [format|shell|layers|tidy]...   runs these checks, or all of them
#        lint.sh reformat                                 applies clang-format
set -eu
cd "$(dirname "$0")/.."
build=${BUILD:-build}
jobs=${JOBS:-$(nproc)}

# Lists the project's files that match a find expression.
files() {
    for folder in .ci bench examples include scripts src tests tools; do
        [ ! -d $folder ] || find $folder -type f \( "$@" \)
    done | sort
}

c_files() {
    files -name '*.[ch]' -o -name '*.[ch]pp' -o -name '*.cu'
}

check_format() {
    c_files | xargs clang-format --dry-run --Werror
}

check_shell() {
    {
        files -name '*.sh'
        files -name '*' | xargs awk 'FNR == 1 && /^#!.*[\/ ](ba)?sh/ { print FILENAME }'
    } | sort -u | xargs shellcheck --external-sources --source-path=SCRIPTDIR
}

check_layers() {
    scripts/check_layers.py
}

# One file a process: the analyzer carries state from one file into the next. Only a failing
# file's output is printed, and in one piece.
check_tidy() {
    CC=clang cmake -S . -B "$build/lint" -DPEAL_CUDA=OFF >/dev/null || return
    # shellcheck disable=SC2016 # expanded by the inner shell
    files -name '*.c' | xargs -P "$jobs" -n 1 sh -c \
        'report=$(clang-tidy --quiet -p "$@" 2>&1) || { printf "%s\n" "$report"; exit 1; }' \
        sh "$build/lint" --extra-arg="-I$PWD/include"
}

[ $# -gt 0 ] || set -- format shell layers tidy
failed=
for check; do
    case $check in
    reformat) c_files | xargs clang-format -i ;;
    format | shell | layers | tidy)
        echo "lint: $check"
        "check_$check" || failed="$failed $check"
        ;;
    *) echo "lint: no check is called $check" >&2 && exit 2 ;;
    esac
done
if [ -n "$failed" ]; then
    echo "lint: failed:$failed" >&2
    exit 1
fi

#!/bin/sh
# Usage: lint.sh [format|shell|layers|warnings|tidy]...   runs these checks, or all of them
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

# configure NAME COMPILER OPTION...
configure() {
    folder=$build/lint-$1 compiler=$2
    shift 2
    CC=$compiler cmake -S . -B "$folder" -DCMAKE_RULE_MESSAGES=OFF -DCMAKE_TARGET_MESSAGES=OFF \
        "$@" >/dev/null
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
    scripts/check-layers.sh
}

# MAKEFLAGS: keep going, so that one run shows every file's warnings.
check_warnings() {
    for name in gcc clang; do
        configure $name $name -DPEAL_WERROR=ON -DPEAL_TESTS=OFF || return
        MAKEFLAGS="ks" cmake --build "$build/lint-$name" --parallel "$jobs" || return
    done
}

# One file a process: the analyzer carries state from one file into the next. Only a failing
# file's output is printed, and in one piece.
check_tidy() {
    configure tidy clang || return
    # shellcheck disable=SC2016 # expanded by the inner shell
    files -name '*.c' | xargs -P "$jobs" -n 1 sh -c \
        'report=$(clang-tidy --quiet -p "$@" 2>&1) || { printf "%s\n" "$report"; exit 1; }' \
        sh "$build/lint-tidy" --extra-arg="-I$PWD/include"
}

[ $# -gt 0 ] || set -- format shell layers warnings tidy
failed=
for check; do
    case $check in
    reformat) c_files | xargs clang-format -i ;;
    format | shell | layers | warnings | tidy)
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

#!/bin/sh
# Usage: lint.sh [format|shell|python|js|layers|tidy]...   runs these checks, or all of them
#        lint.sh reformat                                  applies clang-format and ruff format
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

# scripts ENDING INTERPRETER: the files with that ending, or whose first line matches the pattern.
scripts() {
    {
        files -name "*.$1"
        files -name '*' | xargs awk "FNR == 1 && /^#!.*[\/ ]$2/ { print FILENAME }"
    } | sort -u
}

check_shell() {
    scripts sh '(ba)?sh' | xargs shellcheck --external-sources --source-path=SCRIPTDIR
}

python_tools=$build/lint/venv/bin
install_python_tools() {
    cmp -s scripts/requirements.txt "$python_tools/requirements.txt" && return
    python3 -m venv "$build/lint/venv" &&
        "$python_tools/pip" install --quiet -r scripts/requirements.txt &&
        cp scripts/requirements.txt "$python_tools"
}

# Tests are linted, but need no types.
check_python() {
    install_python_tools &&
        scripts py python | xargs "$python_tools/ruff" check --quiet &&
        scripts py python | xargs "$python_tools/ruff" format --quiet --check &&
        scripts py python | grep -v ^tests/ |
        xargs "$python_tools/mypy" --strict --scripts-are-modules --cache-dir "$build/lint/mypy"
}

check_js() {
    files -name '*.js' | xargs -n 1 node --check
}

reformat() {
    c_files | xargs clang-format -i
    install_python_tools
    scripts py python | xargs "$python_tools/ruff" format --quiet
}

check_layers() {
    scripts/check_layers.py
}

# One file a process: the analyzer carries state from one file into the next. Only a failing
# file's output is printed, and in one piece. The analyzer gives up on a function after
# ANALYZER_STEPS steps. Its own limit of 225000 makes this check about four times as slow.
check_tidy() {
    CC=clang cmake -S . -B "$build/lint" -DPEAL_CUDA=OFF >/dev/null || return
    tidy_status=0
    files -name '*.c' | tidy_each -p "$build/lint" || tidy_status=1
    # pealc++ builds these, so CMake has no commands for them. Clang's own flags come from a file.
    mkdir -p "$build/lint/cxx"
    printf '%s\n' -xc++ -std=c++17 -Wall -Wextra "-I$PWD/tests" >"$build/lint/cxx/compile_flags.txt"
    printf '%s\n' examples/*.cpp tests/cxx/*.cpp | tidy_each -p "$build/lint/cxx" || tidy_status=1
    return $tidy_status
}

tidy_each() {
    # shellcheck disable=SC2016 # expanded by the inner shell
    xargs -P "$jobs" -n 1 sh -c \
        'report=$(clang-tidy --quiet "$@" 2>&1) || { printf "%s\n" "$report"; exit 1; }' \
        sh "$@" --extra-arg="-I$PWD/include" \
        --extra-arg=-Xclang --extra-arg=-analyzer-config \
        --extra-arg=-Xclang --extra-arg="max-nodes=${ANALYZER_STEPS:-15000}"
}

[ $# -gt 0 ] || set -- format shell python js layers tidy
failed=
for check; do
    case $check in
    reformat) reformat ;;
    format | shell | python | js | layers | tidy)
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

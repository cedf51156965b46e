#!/bin/sh
# Usage: sanitize.sh address|thread [CTEST-ARGUMENT...]
# Runs the tests under ASan and UBSan, except those labelled "unsanitized"; or the tests labelled
# "threads" under TSan. Any report fails its test.
set -eu
cd "$(dirname "$0")/.."
jobs=${JOBS:-$(nproc)}

kind=${1:-}
case $kind in
address) shift && sanitizers=address,undefined && set -- -LE unsanitized "$@" ;;
thread) shift && sanitizers=thread && set -- -L threads "$@" ;;
*) echo "Usage: $0 address|thread [CTEST-ARGUMENT...]" >&2 && exit 2 ;;
esac
folder=${BUILD:-build}/sanitize-$kind

# The leak checker misjudges the thread-local storage of a library loaded late, such as UCX, and
# crashes on it.
export ASAN_OPTIONS="intercept_tls_get_addr=0:${ASAN_OPTIONS:-}"
export LSAN_OPTIONS="suppressions=$PWD/scripts/leaks.supp:print_suppressions=0:${LSAN_OPTIONS:-}"
export UBSAN_OPTIONS="print_stacktrace=1:${UBSAN_OPTIONS:-}"
export TSAN_OPTIONS="halt_on_error=1:${TSAN_OPTIONS:-}"
# With UCX's hooks on the memory calls, a program that starts threads crashes under TSan.
[ "$kind" != thread ] || export UCX_MEM_EVENTS=n

# Runtimes older than LLVM 18 and GCC 14 crash or hang at start, at random, on a kernel with high
# address-space entropy. Where one does, run without address randomisation.
starts_reliably() {
    for _ in $(seq 30); do
        timeout 10 "$@" "$folder/probe" >/dev/null 2>&1 || return
    done
}

# These options compile in half the time of -O2 -g, and reports still name their lines.
cmake -S . -B "$folder" -DPEAL_SANITIZE="$sanitizers" -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS='-O1 -g1'
cmake --build "$folder" --parallel "$jobs"
echo 'int main(void) { return 0; }' | "$folder/bin/pealcc" -x c - -o "$folder/probe"

set -- ctest --output-on-failure --no-tests=error --parallel "${TEST_JOBS:-$jobs}" "$@"
if ! starts_reliably; then
    if ! starts_reliably setarch -R; then
        echo "An empty program built with -fsanitize=$sanitizers does not start here" >&2
        exit 1
    fi
    echo "The sanitizer needs address randomisation off on this kernel"
    set -- setarch -R "$@"
fi
cd "$folder"
exec "$@"

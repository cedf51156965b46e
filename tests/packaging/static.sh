#!/bin/sh
# Usage: static.sh TEST-FOLDER BUILD
# libpeal.a offers the names that libpeal.so does and no others, and works as it does.
tests=$1 build=$2
# shellcheck source=check.sh
. "$tests/check.sh"
export LC_ALL=C

nm -D --defined-only "$build/lib/libpeal.so" | awk '$2 != "A" { sub(/@.*/, "", $3); print $2, $3 }' |
    sort >shared
nm -g --defined-only "$build/lib/libpeal.a" | awk 'NF == 3 { print $2, $3 }' | sort >static
grep -qx 'W shmem_init' static || fail "a profiler could not replace shmem_init"
expect_status 0 diff shared static

# runs mapped|apart PEALRUN-OPTION...
runs() {
    globals=$1
    shift
    expect_status 0 "$build/bin/pealrun" -n 3 "$@" ./program
    expect_output "globals are $globals"
    expect_output '3 arrived, 3 departed'
}

expect_status 0 "$build/bin/pealcc" -static-libpeal "$tests/linked_in.c" -o program
expect_status 0 ldd program
expect_no_output libpeal
runs mapped
expect_status 0 ./program
expect_output '1 arrived, 1 departed'
[ -z "$HAS_UCX" ] || runs apart --nodes 3

# With the C library inside too, which no sanitizer allows.
[ -z "$SANITIZED" ] || exit 0
expect_status 0 "$build/bin/pealcc" -static "$tests/linked_in.c" -o program
runs apart
if [ -n "$HAS_UCX" ]; then
    expect_status 1 "$build/bin/pealrun" -n 2 --nodes 2 ./program
    expect_output 'linked with -static cannot load UCX'
fi

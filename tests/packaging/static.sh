#!/bin/bash
# libpeal.a offers the names that libpeal.so does and no others, and works as it does.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

nm -D --defined-only "$BUILD_DIR/lib/libpeal.so" | awk '$2 != "A" { sub(/@.*/, "", $3); print $2, $3 }' |
    sort >shared
nm -g --defined-only "$BUILD_DIR/lib/libpeal.a" | awk 'NF == 3 { print $2, $3 }' | sort >static
grep -qx 'W shmem_init' static || fail "a profiler could not replace shmem_init"
expect 0 diff shared static

# runs mapped|apart PEALRUN-OPTION...
runs() {
    globals=$1
    shift
    expect 0 "$PEALRUN" -n 3 "$@" ./program
    output_has "globals are $globals"
    output_has '3 arrived, 3 departed'
}

expect 0 "$BUILD_DIR/bin/pealcc" -static-libpeal "$SOURCE_DIR/tests/packaging/linked_in.c" -o program
expect 0 ldd program
output_lacks libpeal
runs mapped
expect 0 ./program
output_has '1 arrived, 1 departed'
[ -z "$HAS_UCX" ] || runs apart --nodes 3

# With the C library inside too, which no sanitizer allows.
[ -z "$SANITIZED" ] || exit 0
expect 0 "$BUILD_DIR/bin/pealcc" -static "$SOURCE_DIR/tests/packaging/linked_in.c" -o program
runs apart
if [ -n "$HAS_UCX" ]; then
    expect 1 "$PEALRUN" -n 2 --nodes 2 ./program
    output_has 'linked with -static cannot load UCX'
fi

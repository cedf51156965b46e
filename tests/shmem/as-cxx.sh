#!/bin/bash
# Usage: as-cxx.sh SOURCE
# Builds a test as C++, and runs it on two PEs.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

expect 0 "$BUILD_DIR/bin/pealc++" -std=c++11 -pedantic -Wall -Werror -I"$SOURCE_DIR/tests" \
    -x c++ "$SOURCE_DIR/tests/shmem/$1" -o test
expect 0 "$PEALRUN" -n 2 ./test

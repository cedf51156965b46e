#!/bin/bash
# Runs typed.c as C++. In both languages, a pointer that the macros do not take must not compile.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
source=$SOURCE_DIR/tests/aggregate/typed.c
export CPATH=$SOURCE_DIR/tests

expect 0 "$BUILD_DIR/bin/pealc++" -std=c++11 -pedantic -Wall -Werror -x c++ "$source" -o test
expect 0 "$PEALRUN" -n 1 ./test

# compiles STATUS CALL
compiles() {
    expect "$1" "$BUILD_DIR/bin/pealcc" -fsyntax-only "-DMISTAKE=$2" "$source"
    expect "$1" "$BUILD_DIR/bin/pealc++" -fsyntax-only "-DMISTAKE=$2" -x c++ "$source"
}

as_indices='peal_scatter(0, 1, PEAL_ADD, (T *)results, 1, halves)'
as_operands='peal_scatter(0, 1, PEAL_ADD, indices, 1, (T *)results)'
as_results='peal_gather(0, 1, indices, 1, (T *)results)'

# A type that is taken shows that the calls fail for no other reason.
compiles 0 "typedef int T; $as_indices; $as_operands; $as_results"
compiles 1 "typedef void T; $as_indices"
compiles 1 "typedef void T; $as_operands"
compiles 1 "typedef short T; $as_indices"
compiles 1 "typedef short T; $as_results"
compiles 1 "typedef double T; $as_indices"
compiles 1 "peal_update_value(0, place, PEAL_ADD, halves)"

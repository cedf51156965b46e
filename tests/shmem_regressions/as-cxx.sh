#!/bin/sh
# Usage: as-cxx.sh TEST-FOLDER BUILD SOURCE
# Builds a test as C++, and runs it on two PEs.
tests=$1 build=$2 source=$3
# shellcheck source=../packaging/check.sh
. "$tests/../packaging/check.sh"

expect_status 0 "$build/bin/pealc++" -std=c++11 -pedantic -Wall -Werror -x c++ "$tests/$source" -o test
expect_status 0 "$build/bin/pealrun" -n 2 ./test

#!/bin/bash
# Usage: ptx.sh FOLDER-OF-PTX
# What can be checked without a GPU: the CUDA test's kernels share memory with the host only by
# loads and stores that acquire and release, and every read-modify-write stays within the GPU.
folder=$1
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

cat "$folder"/cuda*.ptx >ptx
for wanted in 'ld\.acquire\.sys' 'st\.release\.sys' 'atom\.[a-z_.]*gpu' nanosleep; do
    grep -Eq "$wanted" ptx || fail "no $wanted"
done
if grep -E '\b(atom|red)\.[a-z_.]*sys' ptx; then
    fail "a read-modify-write is not within the GPU"
fi

#!/bin/sh
# Usage: ptx.sh TEST-FOLDER FOLDER-OF-PTX
# What can be checked without a GPU: the CUDA test's kernels share memory with the host only by
# loads and stores that acquire and release, and every read-modify-write stays within the GPU.
folder=$2
# shellcheck source=../packaging/check.sh
. "$1/packaging/check.sh"

cat "$folder"/cuda*.ptx >ptx
for wanted in 'ld\.acquire\.sys' 'st\.release\.sys' 'atom\.[a-z_.]*gpu' nanosleep; do
    grep -Eq "$wanted" ptx || fail "no $wanted"
done
output=$(grep -E '\b(atom|red)\.[a-z_.]*sys' ptx || true)
[ -z "$output" ] || fail "not within the GPU: $output"

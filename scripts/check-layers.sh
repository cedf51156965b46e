#!/bin/sh
# Usage: check-layers.sh [ROOT]
# Prints each #include that breaks the layering, as FILE:LINE: reason, and fails if there is one.
set -eu
scripts=$(dirname "$(readlink -f "$0")")
cd "${1:-$scripts/..}"

for folder in include src bench examples; do
    [ ! -d $folder ] || find $folder -type f \( -name '*.[ch]' -o -name '*.[ch]pp' -o -name '*.cu' \)
done | sort | awk -f "$scripts/check-layers.awk"

#!/bin/sh
# Usage: neon.sh SOURCE-FOLDER
# Builds the doorbell scan for AArch64, and holds its NEON form to the scalar one under emulation.
set -eu
for tool in aarch64-linux-gnu-gcc qemu-aarch64; do
    command -v $tool >/dev/null || { echo "skipped: $tool is not installed" && exit 77; }
done
program=$(mktemp)
trap 'rm -f "$program"' EXIT
printf '#include "doorbell_forms.h"\nint main(void) { return faults_in_form(CPU_NEON) != 0; }\n' |
    aarch64-linux-gnu-gcc -O2 -Wall -Wextra -Werror -static -I "$1/src" -I "$1/tests/unit" \
        -o "$program" "$1/src/ring/doorbell.c" -x c -
qemu-aarch64 "$program"

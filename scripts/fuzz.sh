#!/bin/sh
# Usage: fuzz.sh [NAME...]
# Runs these targets of tests/fuzz, or all, for FUZZ_SECONDS each under ASan and UBSan. The corpus,
# and any input that fails, stay in the build folder.
set -eu
cd "$(dirname "$0")/.."
folder=${BUILD:-build}/fuzz
jobs=${JOBS:-$(nproc)}

if [ $# = 0 ]; then
    for source in tests/fuzz/*.c; do
        set -- "$@" "$(basename "$source" .c)"
    done
fi

# LLVM's runtime before version 18 may crash at start under high address-space entropy.
without_randomisation() {
    if setarch -R true 2>/dev/null; then setarch -R "$@"; else "$@"; fi
}

fuzz() {
    mkdir -p "$folder/corpus/$name"
    set -- -seed="${FUZZ_SEED:-1}" -max_total_time="${FUZZ_SECONDS:-8}" -timeout=10 \
        -max_len=20000 -len_control=20 -artifact_prefix="$folder/$name-" "$folder/corpus/$name"
    [ ! -f "tests/fuzz/$name.dict" ] || set -- -dict="tests/fuzz/$name.dict" "$@"
    without_randomisation "$folder/tests/fuzz-$name" "$@"
}

CC=clang cmake -S . -B "$folder" -DPEAL_SANITIZE=address,undefined,fuzzer-no-link \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS='-O1 -g1' >/dev/null
for name; do
    cmake --build "$folder" --parallel "$jobs" --target "fuzz-$name"
done

# A target uses one core, so they run `jobs` at a time.
running=0
for name; do
    rm -f "$folder/$name.passed"
    { fuzz >"$folder/$name.log" 2>&1 && touch "$folder/$name.passed"; } &
    [ $(((running += 1) % jobs)) != 0 ] || wait
done
wait

status=0
for name; do
    if [ -e "$folder/$name.passed" ]; then
        echo "fuzz: $name: $(tail -n 1 "$folder/$name.log")"
    else
        tail -n 60 "$folder/$name.log"
        echo "fuzz: $name failed" >&2
        status=1
    fi
done
exit $status

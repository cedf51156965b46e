#!/bin/sh
# Usage: aarch64.sh [CTEST-ARGUMENT...]
# Builds the product and the main test programs for AArch64, and runs them under qemu-user.
# Emulation shows faults of instructions and types, but not those of Arm's weak memory ordering.
set -eu
cd "$(dirname "$0")/.."
jobs=${JOBS:-$(nproc)}
mkdir -p "${BUILD:-build}/aarch64"
folder=$(readlink -f "${BUILD:-build}/aarch64")
cmocka=$folder/cmocka/usr/lib/aarch64-linux-gnu

programs='unit-apply unit-batch unit-event_count unit-buffer unit-doorbell unit-lock unit-ring unit-word
    queue-protocol job-suites shmem-suites gasnet-seq map-table map-suites collectives-radix collectives-suites'
tests='^unit\.(apply|batch|event_count|buffer|doorbell|lock|ring|word)$|^queue\.protocol$'
tests=$tests'|^(job\.(core|aggregate|habu)|gasnet\.seq|bench\.updates)\.n2$|^shmem\.collectives\.n3$'
tests=$tests'|^map\.(table|plain\.n2)$|^collectives\.(radix|small\.n2)$'
# Not all of shmem.calls: QEMU starts a thread before the program, so local PEs cannot map globals.
shmem_cases='every_transfer_of_every_type every_atomic_of_every_type every_wait_of_every_type
    contended_words data_is_there_when_its_signal_is locks_exclude'

# With package lists of its own, so that the system gains no architecture and no package.
fetch_cmocka() (
    mkdir -p "$folder/apt/partial"
    cd "$folder/apt"
    set -- -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::Lists="$PWD" \
        -o Dir::State::status=/dev/null -o Dir::Cache="$PWD" -o APT::Sandbox::User="$(id -un)"
    apt-get "$@" update
    apt-get "$@" download libcmocka0 libcmocka-dev
    for package in *.deb; do
        dpkg-deb --extract "$package" "$folder/cmocka"
    done
    sed -i "s|/usr|$folder/cmocka/usr|" "$cmocka/pkgconfig/cmocka.pc"
    rm -r "$folder/apt"
)

[ -e "$cmocka/pkgconfig/cmocka.pc" ] || fetch_cmocka
export PKG_CONFIG_LIBDIR="$cmocka/pkgconfig" PKG_CONFIG_PATH='' QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
cmake -S . -B "$folder" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
    -DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64 \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-Og -DPEAL_WERROR=ON -DPEAL_CUDA=OFF >/dev/null
# shellcheck disable=SC2086 # a list of targets
cmake --build "$folder" --parallel "$jobs" --target peal_static pealrun peal-info peal-bench \
    $programs

cd "$folder"
qemu-aarch64 bin/peal-info | grep 'Vector instructions: neon'
# QEMU keeps a record for every page that a growing heap would reserve.
export SHMEM_SYMMETRIC_SIZE=256M
for case in $shmem_cases; do
    qemu-aarch64 bin/pealrun -n 2 --timeout 120 qemu-aarch64 tests/shmem-suites calls "$case"
done
exec ctest --output-on-failure --no-tests=error --parallel "${TEST_JOBS:-$jobs}" -R "$tests" "$@"

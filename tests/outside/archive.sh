#!/bin/bash
# An ordinary user with Clang and no optional dependency builds the source archive, tests it,
# installs it, and runs the main job with the source gone.
# shellcheck source=common.sh
source "$SOURCE_DIR/tests/outside/common.sh"
unpack_archive

# pkg-config is shown cmocka alone.
mkdir modules
cp "$(pkg-config --variable=pcfiledir cmocka)/cmocka.pc" modules

as_user() {
    set -- env PKG_CONFIG_LIBDIR="$scratch/modules" PKG_CONFIG_PATH= CC=clang "$@"
    [ "$(id -u)" != 0 ] || set -- setpriv --reuid=nobody --regid=nogroup --clear-groups \
        env HOME="$scratch" PATH=/usr/local/bin:/usr/bin:/bin "$@"
    "$@"
}
[ "$(id -u)" != 0 ] || chown -R nobody "$scratch"

# Left out: large jobs and long repetitions, which neither the user nor the dependencies affect.
slow='\.n([5-9]|1[0-9])$|^soak\.endings\.random|many_launches|^packaging\.headers|^scripts\.abi'
slow=$slow'|^bench\.faults|^aggregate\.(large|huge|two_hop|small_buffers)|huge_transfers|large_jobs|page_in_a_browser'
as_user cmake -S source -B build -DPEAL_WERROR=ON -DPEAL_CUDA=OFF -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_FLAGS=-O1 -DCMAKE_INSTALL_PREFIX="$scratch/prefix"
as_user cmake --build build --parallel "${JOBS:-$(nproc)}" >/dev/null
(cd build && as_user ctest --output-on-failure --no-tests=error --parallel "${JOBS:-$(nproc)}" \
    -LE nodes -E "$slow")
expect 0 as_user cmake --install build
rm -r source build

expect 0 prefix/bin/peal-info
output_has 'without UCX'
output_has 'without PMIx'
! grep -rlE 'libhwloc|liburing\.so' prefix/bin prefix/lib* || fail "an optional dependency got in"
main_job "$scratch/prefix"

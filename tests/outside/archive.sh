#!/bin/bash
# An ordinary user with Clang and no optional dependency builds the source archive, runs some
# of its tests, installs it, and runs the main job with the source gone.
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

# One short job for each interface, and the tests that the user or a missing dependency can affect.
smoke='^(job\.(core|aggregate|habu|regions)|shmem\.calls|gasnet\.seq)\.n2$|^example\..*\.n3$|ptrace'
smoke+='|^(unit|launch\.(start|client)|queue\.(file|protocol)|mailbox\.[a-z]+\.(messages|errors))'
smoke+='|^mistakes\.(no_|small_)|^packaging\.(static|wrapper)'
as_user cmake -S source -B build -DPEAL_WERROR=ON -DPEAL_CUDA=OFF -DCMAKE_BUILD_TYPE=None \
    -DCMAKE_C_FLAGS=-O1 -DCMAKE_INSTALL_PREFIX="$scratch/prefix"
as_user cmake --build build --parallel "${JOBS:-$(nproc)}"
(cd build && as_user ctest --output-on-failure --no-tests=error --parallel "${JOBS:-$(nproc)}" \
    -LE nodes -R "$smoke")
expect 0 as_user cmake --install build
rm -r source build

expect 0 prefix/bin/peal-info
output_has 'without UCX'
output_has 'without PMIx'
! grep -rlE 'libhwloc|liburing\.so' prefix/bin prefix/lib* || fail "an optional dependency got in"
main_job "$scratch/prefix"

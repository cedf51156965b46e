# shellcheck shell=bash
# Sourced by each test here, whose argument is Peal's version.
packages=$BUILD_DIR/package version=$1
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
time_limit=800
unset LD_LIBRARY_PATH PEAL_CC PEAL_CXX DESTDIR BUILD CMAKE_FLAGS CTEST_FLAGS MAKEFLAGS \
    CMAKE_C_COMPILER_LAUNCHER
cp -r "$SOURCE_DIR/tests/packaging/consumer" .

unpack_archive() {
    tar -xf "$packages/peal-$version.tar.gz"
    mv "peal-$version" source
}

# main_job PREFIX   the benchmark, and a user's program; each checks its result
main_job() {
    bin=$1/bin
    expect 0 "$bin/pealrun" -n 2 "$bin/peal-bench" updates --table 12 --updates 12 \
        --rounds 1 --passes 1
    output_has habu-
    for linking in -O2 -static-libpeal; do
        expect 0 "$bin/pealcc" $linking consumer/program.c -o program
        expect 0 "$bin/pealrun" -n 3 ./program
        output_has 'all 3 PEs agree'
    done
}

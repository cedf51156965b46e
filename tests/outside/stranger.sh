# shellcheck shell=sh
# Sourced by each test here, whose arguments are TEST-FOLDER PACKAGE-FOLDER VERSION.
tests=$1 packages=$2 version=$3
# shellcheck source=../packaging/check.sh
. "$tests/../packaging/check.sh"
unset LD_LIBRARY_PATH PEAL_CC PEAL_CXX DESTDIR BUILD CMAKE_FLAGS CTEST_FLAGS MAKEFLAGS \
    CMAKE_C_COMPILER_LAUNCHER
cp -r "$tests/../packaging/consumer" .

unpack_archive() {
    tar -xf "$packages/peal-$version.tar.gz"
    mv "peal-$version" source
}

# main_job PREFIX   the benchmark, and a user's program; each checks its result
main_job() {
    bin=$1/bin
    expect_status 0 "$bin/pealrun" -n 2 "$bin/peal-bench" updates --table 12 --updates 12 \
        --rounds 1 --passes 1
    expect_output habu-
    for linking in -O2 -static-libpeal; do
        expect_status 0 "$bin/pealcc" $linking consumer/program.c -o program
        expect_status 0 "$bin/pealrun" -n 3 ./program
        expect_output 'all 3 PEs agree'
    done
}

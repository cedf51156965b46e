#!/bin/sh
# Usage: package.sh
# Writes a source archive to the build folder's package/, and a .deb that is built from it.
set -eu
cd "$(dirname "$0")/.."
umask 022
mkdir -p "${BUILD:=build}/package"
folder=$(readlink -f "$BUILD/package")
version=$(sed -n 's/^project(peal VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt)
name=peal-$version
rm -rf "${folder:?}"/*

# What git tracks; or, in an unpacked archive, all but the build folders.
list_sources() {
    if [ -e .git ]; then
        git ls-files -z
    else
        find . \( -path './build*' -o -samefile "$BUILD" \) -prune -o ! -type d -printf '%P\0' |
            LC_ALL=C sort -z
    fi
}

write_archive() {
    list_sources >"$folder/sources"
    tar --create --gzip --file "$folder/$name.tar.gz" --transform "s,^,$name/,S" \
        --owner=0 --group=0 --numeric-owner --mode=go=rX --null --files-from "$folder/sources"
    rm "$folder/sources"
    echo "Wrote $BUILD/package/$name.tar.gz"
}

# The headers get a folder of their own, or the compiler would find Open MPI's shmem.h first under
# mpicc. CCACHE_BASEDIR lets ccache, if it is in use, see that it has compiled these files before.
# peal-bench's MPI baseline is left out, since it would tie the package to one MPI.
write_deb() (
    tar -xf "$folder/$name.tar.gz" -C "$folder"
    cd "$folder/$name"
    export CCACHE_BASEDIR="$PWD"
    # shellcheck disable=SC2086 # a list of options
    cmake -S . -B build ${CMAKE_FLAGS:-} -DPEAL_TESTS=OFF -DCMAKE_INSTALL_PREFIX=/usr \
        -DCMAKE_INSTALL_INCLUDEDIR=include/peal -DCMAKE_SKIP_INSTALL_RPATH=ON \
        -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON -DPEAL_DEB=ON
    cmake --build build --parallel "${JOBS:-$(nproc)}" --target package
    mv build/*.deb "$folder"
    cd "$folder"
    rm -r "$name"
    echo "Wrote $BUILD/package/$(ls -- *.deb)"
)

write_archive
if command -v dpkg-shlibdeps >/dev/null; then
    write_deb
else
    echo "No .deb: that needs Debian or Ubuntu"
fi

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
root=$folder/debian/peal # where dpkg-shlibdeps expects it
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
install_in_root() (
    tar -xf "$folder/$name.tar.gz" -C "$folder"
    cd "$folder/$name"
    export CCACHE_BASEDIR="$PWD"
    # shellcheck disable=SC2086 # a list of options
    cmake -S . -B build ${CMAKE_FLAGS:-} -DPEAL_TESTS=OFF -DCMAKE_INSTALL_PREFIX=/usr \
        -DCMAKE_INSTALL_INCLUDEDIR=include/peal -DCMAKE_SKIP_INSTALL_RPATH=ON \
        -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
    cmake --build build --parallel "${JOBS:-$(nproc)}" >/dev/null
    DESTDIR=$root cmake --install build --strip >/dev/null
    rm -r "${folder:?}/$name"
)

# Open MPI owns these names in /usr/bin and in the manual.
move_aliases() {
    mkdir -p usr/lib/peal/bin
    for alias in usr/bin/osh*; do
        ln -s "../../../bin/$(readlink "$alias")" "usr/lib/peal/bin/${alias##*/}"
    done
    rm usr/bin/osh* usr/share/man/man1/osh*
}

linked_packages() (
    cd "$folder"
    touch debian/control
    dpkg-shlibdeps -O -xpeal "$root"/usr/bin/peal[r-]* "$root/$library"
)

# UCX, PMIx and hwloc are loaded only when a job needs them.
write_control() {
    mkdir DEBIAN
    echo "libpeal ${library##*.so.} peal (>= $version)" >DEBIAN/shlibs
    echo 'activate-noawait ldconfig' >DEBIAN/triggers
    linked=$(linked_packages)
    find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums
    cat >DEBIAN/control <<END
Package: peal
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-The Peal authors} <${DEBEMAIL:-peal@localhost}>
Installed-Size: $(du -sk usr | cut -f 1)
Depends: ${linked#*=}
Recommends: gcc | c-compiler, libc6-dev, libucx0, libpmix2, libhwloc15
Suggests: g++, liburing-dev
Section: devel
Priority: optional
Description: runtime for very many very small accesses to remote memory
 Peal offers OpenSHMEM, HABU, GASNet-EX and a native interface on one core.
 This package holds the libraries, their headers and the tools. Its oshcc,
 oshc++ and oshrun are in /usr/lib/peal/bin, apart from Open MPI's.
END
}

write_deb() {
    architecture=$(dpkg --print-architecture)
    deb=peal_${version}_$architecture.deb
    install_in_root
    cd "$root"
    library=$(find usr/lib -type l -name 'libpeal.so.*')
    move_aliases
    strip --strip-debug "${library%/*}/libpeal.a"
    gzip -9n usr/share/man/man1/*
    cp usr/share/doc/peal/LICENSE usr/share/doc/peal/copyright
    write_control
    cd "$folder"
    dpkg-deb --root-owner-group --build "$root" "$deb" >/dev/null
    rm -r debian
    echo "Wrote $BUILD/package/$deb"
}

write_archive
if command -v dpkg-shlibdeps >/dev/null; then
    write_deb
else
    echo "No .deb: that needs Debian's dpkg-dev"
fi

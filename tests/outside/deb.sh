#!/bin/bash
# The .deb shares no file with an installed package, Open MPI among them, and runs the main job.
# As root, dpkg really installs it, in a mount namespace whose changes go to the scratch folder.
# shellcheck source=common.sh
source "$SOURCE_DIR/tests/outside/common.sh"
command -v dpkg-shlibdeps >/dev/null || skip "no .deb without dpkg-dev"
deb=$packages/peal_${version}_$(dpkg --print-architecture).deb

# use PREFIX
use() {
    main_job "$1"
    expect 0 "$1/lib/peal/bin/oshcc" consumer/program.c -o program
    expect 0 "$1/lib/peal/bin/oshrun" -np 3 ./program
    output_has 'all 3 PEs agree'
    if pkg-config --exists ucx; then
        expect 0 "$1/bin/pealrun" -n 2 --nodes 2 "$1/bin/peal-bench" updates --table 10 \
            --updates 10 --rounds 1 --passes 1
    fi
    expect 0 cmake -S consumer -B build -DCMAKE_PREFIX_PATH="$1"
    expect 0 cmake --build build
    expect 0 cmake --build build --target test
}

overlay_system() {
    mkdir layers
    mount -t tmpfs tmpfs layers || return
    for folder in usr var etc; do
        mkdir layers/$folder layers/$folder.work
        mount -t overlay overlay /$folder \
            -o "lowerdir=/$folder,upperdir=layers/$folder,workdir=layers/$folder.work" || return
    done
}

if [ "${2:-}" = in-namespace ]; then
    trap 'umount --lazy "$scratch/layers" || true; rm -rf "$scratch"' EXIT
    overlay_system || exit 77
    expect 0 dpkg --install "$deb"
    use /usr
    # shellcheck disable=SC2046 # a list of flags
    expect 0 cc consumer/program.c $(pkg-config --cflags --libs peal) -lm -o program
    expect 0 env PEAL_CC=mpicc.openmpi pealcc consumer/program.c -o with-mpi
    for program in program with-mpi; do
        expect 0 pealrun -n 3 ./$program
        output_has 'all 3 PEs agree'
    done
    expect 0 dpkg --purge peal
    [ ! -e /usr/lib/peal ] || fail "purging left /usr/lib/peal"
    echo "Installed beside Open MPI, used and purged"
    exit
fi

dpkg -S /usr/bin/oshrun | grep -q openmpi || skip "no Open MPI here"
dpkg-deb --extract "$deb" root
shared=$(find root ! -type d -printf '/%P\n' | xargs dpkg -S 2>/dev/null | grep -v '^peal:' || true)
[ -z "$shared" ] || fail "other packages own: $shared"

status=77
if [ "$(id -u)" = 0 ] && unshare --mount true; then
    status=0
    unshare --mount bash "$0" "$version" in-namespace || status=$?
fi
[ $status = 77 ] || exit $status
echo "Not installed with dpkg, which takes root and overlay mounts; using the unpacked files"
use "$scratch/root/usr"

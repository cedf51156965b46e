#!/bin/bash
# Runs the package script on a pretend machine: a PATH that holds nothing but stand-ins.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

# stand_in COMMAND BODY
stand_in() {
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

# machine USER-ID COMMAND...
machine() {
    rm -rf bin updated
    mkdir bin
    ln -s "$(command -v env)" "$(command -v ln)" bin
    stand_in id "echo $1"
    stand_in present 'exit 0'
    shift
    for name; do
        ln -s present "bin/$name"
    done
}

# Its package lists start out empty, and all it can install is cmake.
add_apt_get() {
    stand_in apt-get 'case "$*" in
        *update*) : >updated ;;
        *install*cmake*) [ -e updated ] && ln -s present bin/cmake ;;
        *) exit 100 ;;
    esac'
}

packages() {
    env -i PATH="$scratch/bin" "$SOURCE_DIR/scripts/packages.sh" "$@" </dev/null
}

machine 0 cc make cmake pkg-config python3
add_apt_get
expect 0 packages build
[ -z "$(output)" ] || fail "a complete machine needs no message"
expect 1 packages test
output_has 'Cannot go on without: g++'

machine 0 cc make pkg-config python3
add_apt_get
expect 0 packages build
output_has 'names: cmake'
[ -e bin/cmake ] || fail "root did not install cmake"

machine 1000 cc make pkg-config python3
add_apt_get
stand_in sudo 'exit 1'
expect 1 packages build
output_has 'Cannot go on without: cmake'
[ ! -e updated ] || fail "apt-get ran without the right"
# shellcheck disable=SC2016 # expanded by the stand-in
stand_in sudo '[ "$1" = -n ] || exec "$@"'
expect 0 packages build
[ -e bin/cmake ] || fail "sudo did not install cmake"

machine 0 cc make cmake
expect 0 packages build
output_has 'Going on without: python3 pkg-config libhwloc-dev liburing-dev'

# An installed Peal must work between hosts, so `make install` asks for UCX, PMIx and a launcher.
expect 0 packages install
output_has 'libucx-dev libpmix-dev mpich'
expect 0 env MAKEFLAGS= make --dry-run -C "$SOURCE_DIR" install
same "$(head -n 1 < <(grep -v ^make out))" 'scripts/packages.sh install'

expect 2 packages nonsense

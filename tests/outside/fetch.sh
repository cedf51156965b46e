#!/bin/bash
# A CMake project takes Peal from a git URL, and gets the libraries and the launcher but no say.
# shellcheck source=common.sh
source "$SOURCE_DIR/tests/outside/common.sh"
unpack_archive
unset CMAKE_GENERATOR # so that one build in CI uses Make
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
git init --quiet --initial-branch=main source
git -C source add --all
git -C source -c user.name=test -c user.email=test@localhost commit --quiet --message=Peal

expect 0 cmake -S consumer -B build -DPEAL_URL="file://$scratch/source"
expect 0 cmake --build build --parallel "${JOBS:-$(nproc)}"
output_lacks 'warning'
expect 0 cmake --build build --target test
output_has '0 tests failed out of 2'

grep -qx 'CMAKE_BUILD_TYPE:STRING=' build/CMakeCache.txt || fail "Peal chose the build type"
[ ! -e build/compile_commands.json ] || fail "Peal wrote compile_commands.json"
[ -z "$(git -C build/_deps/peal-src status --porcelain --ignored)" ] || fail "Peal changed its source"
for part in bench examples tests; do
    [ ! -e build/_deps/peal-build/$part ] || fail "Peal added its $part"
done
foreign=$(sed 's|.*/CMakeFiles/||' build/CMakeFiles/TargetDirectories.txt |
    grep -Ev '^(peal.*|.*program|test|install.*|list_install_components|.*_cache)\.dir$' || true)
[ -z "$foreign" ] || fail "these targets could clash with the project's: $foreign"

expect 0 cmake --install build --prefix prefix
[ "$(find prefix ! -type d)" = prefix/bin/static-program ] || fail "installed: $(find prefix)"

# On request, it is installed with the project.
expect 0 cmake -S consumer -B build -DPEAL_INSTALL=ON
expect 0 cmake --build build --parallel "${JOBS:-$(nproc)}"
expect 0 cmake --install build --prefix prefix
rm -rf source build
main_job "$scratch/prefix"

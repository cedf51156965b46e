#!/bin/sh
# Usage: peal-info.sh SOURCE-FOLDER PEAL-INFO VERSION
source=$1 info=$2 version=$3
# shellcheck source=tests/packaging/check.sh
. "$source/tests/packaging/check.sh"

expect_line() {
    printf '%s\n' "$output" | grep -Eq -- "$1" || fail "no line matches '$1' in: $output"
}

expect_status 0 env -i "$info"
expect_line "^Peal $version\$"
expect_line '^Vector instructions: +(avx2|sse2|neon|scalar)$'
expect_line '^File queues: +pread and pwrite(, io_uring| \(built without liburing\))$'
expect_line '^Huge pages: +(yes|no)'
expect_line 'PEAL_HUGE_PAGES +on \(default\)'
names=$(grep -Eo '"(PEAL|SHMEM)_[A-Z_]+"' "$source/src/base/settings.h" | tr -d '"')
[ -n "$names" ] || fail "found no settings to look for"
for name in $names; do
    expect_line "^  $name "
done

expect_status 0 env PEAL_VECTOR=scalar PEAL_HUGE_PAGES=off SHMEM_SYMMETRIC_SIZE=3.1M "$info"
expect_line '^Vector instructions: +scalar$'
expect_line '^Huge pages: +off'
expect_line 'SHMEM_SYMMETRIC_SIZE +3\.1M$'

expect_status 1 env PEAL_VECTOR=wide SHMEM_SYMMETRIC_SIZE=lots "$info"
expect_line 'PEAL_VECTOR=wide is invalid'
expect_line 'SHMEM_SYMMETRIC_SIZE=lots is invalid'

foreign=neon
[ "$(uname -m)" != aarch64 ] || foreign=sse2
expect_status 1 env PEAL_VECTOR=$foreign "$info"
expect_line "PEAL_VECTOR=$foreign .*this CPU lacks"

expect_status 0 env PEAL_VECTORS=none "$info"
expect_line 'unknown setting PEAL_VECTORS'

expect_status 0 env PEAL_VECTOR=wide "$info" --help
expect_line '^Usage: peal-info'
expect_status 0 "$info" --version
expect_line "^peal-info $version\$"
expect_status 2 "$info" --verbose
expect_line "unexpected argument '--verbose'"

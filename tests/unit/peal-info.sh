#!/bin/bash
# Usage: peal-info.sh PEAL-INFO VERSION
info=$1 version=$2
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"

expect 0 env -i "$info"
output_matches "^Peal $version\$"
output_matches '^Vector instructions: +(avx2|sse2|neon|scalar)$'
output_matches '^File queues: +pread and pwrite(, io_uring| \(built without liburing\))$'
output_matches '^Huge pages: +(yes|no)'
output_matches 'PEAL_HUGE_PAGES +on \(default\)'
names=$(grep -Eo '"(PEAL|SHMEM)_[A-Z_]+"' "$SOURCE_DIR/src/base/settings.h" | tr -d '"')
[ -n "$names" ] || fail "found no settings to look for"
for name in $names; do
    output_matches "^  $name "
done

expect 0 env PEAL_VECTOR=scalar PEAL_HUGE_PAGES=off SHMEM_SYMMETRIC_SIZE=3.1M "$info"
output_matches '^Vector instructions: +scalar$'
output_matches '^Huge pages: +off'
output_matches 'SHMEM_SYMMETRIC_SIZE +3\.1M$'

expect 1 env PEAL_VECTOR=wide SHMEM_SYMMETRIC_SIZE=lots "$info"
output_matches 'PEAL_VECTOR=wide is invalid'
output_matches 'SHMEM_SYMMETRIC_SIZE=lots is invalid'

foreign=neon
[ "$(uname -m)" != aarch64 ] || foreign=sse2
expect 1 env PEAL_VECTOR=$foreign "$info"
output_matches "PEAL_VECTOR=$foreign .*this CPU lacks"

expect 0 env PEAL_VECTORS=none "$info"
output_matches 'unknown setting PEAL_VECTORS'

expect 0 env PEAL_VECTOR=wide "$info" --help
output_matches '^Usage: peal-info'
expect 0 "$info" --version
output_matches "^peal-info $version\$"
expect 2 "$info" --verbose
output_matches "unexpected argument '--verbose'"

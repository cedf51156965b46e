#!/bin/sh
# Usage: check-layers.sh SOURCE
# The layer check accepts a well-layered tree and names each kind of violation.
source=$1
# shellcheck source=../packaging/check.sh
. "$source/tests/packaging/check.sh"
check=$source/scripts/check-layers.sh

# write FILE HEADER...
write() {
    mkdir -p "${1%/*}"
    file=$1
    shift
    printf '#include %s\n' "$@" >"$file"
}

# rejected FILE HEADER REASON
rejected() {
    write "$1" '<stdio.h>' "$2"
    expect_status 1 "$check" .
    expect_output "$1:"
    expect_output "$3"
    rm "$1"
}

write include/peal.h '<stddef.h>'
write include/shmem.h '"peal.h"'
write src/base/log.h '"peal.h"' '<sys/mman.h>'
write src/core/job.h '"base/log.h"'
write src/core/job.c '"core/job.h"'
write src/api/shmem/setup.h '"core/job.h"' '<shmem.h>'
write bench/table.h '<peal.h>'
write bench/main.c '"table.h"' '"shmem.h"'
expect_status 0 "$check" .

rejected src/base/bad.c '"core/job.h"' 'bad.c:2: base may not include core/job.h'
rejected src/base/deep/bad.c '"core/job.h"' 'base may not include core/job.h'
rejected src/core/bad.c '"api/shmem/setup.h"' 'core may not include'
rejected src/core/bad.c '<shmem.h>' 'core may not include'
rejected src/api/habu/bad.c '"api/shmem/setup.h"' 'api/habu may not include'
rejected src/api/habu/bad.c '"shmem.h"' 'api/habu may not include'
rejected src/core/bad.c '"job.h"' '"layer/file.h"'
rejected src/base/bad.c '<core/job.h>' '"layer/file.h"'
rejected src/base/bad.c '"base/../core/job.h"' '"layer/file.h"'
rejected src/other/bad.c '"base/log.h"' 'not in a known layer'
rejected bench/bad.c '"base/log.h"' 'not a public header'
rejected examples/bad.c '"../src/core/job.h"' 'not a public header'
rejected include/bad.h '<core/job.h>' 'not a public header'

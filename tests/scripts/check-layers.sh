#!/bin/bash
# The layer check accepts a well-layered tree and names each kind of violation.
# shellcheck source=../harness/harness.sh
source "$SOURCE_DIR/tests/harness/harness.sh"
check=$SOURCE_DIR/scripts/check_layers.py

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
    expect 1 "$check" .
    output_has "$1:"
    output_has "$3"
    rm "$1"
}

write include/peal.h '<stddef.h>'
write include/shmem.h '"peal.h"'
write src/base/log.h '"peal.h"' '<sys/mman.h>'
write src/job/job.h '"base/log.h"'
write src/job/job.c '"job/job.h"'
write src/api/shmem/setup.h '"job/job.h"' '<shmem.h>'
write bench/table.h '<peal.h>'
write bench/main.c '"table.h"' '"shmem.h"'
expect 0 "$check" .

rejected src/base/bad.c '"job/job.h"' 'bad.c:2: base may not include job/job.h'
rejected src/base/deep/bad.c '"job/job.h"' 'base may not include job/job.h'
rejected src/job/bad.c '"api/shmem/setup.h"' 'job may not include'
rejected src/job/bad.c '<shmem.h>' 'job may not include'
rejected src/api/habu/bad.c '"api/shmem/setup.h"' 'api/habu may not include'
rejected src/api/habu/bad.c '"shmem.h"' 'api/habu may not include'
rejected src/job/bad.c '"job.h"' '"layer/file.h"'
rejected src/base/bad.c '<job/job.h>' '"layer/file.h"'
rejected src/base/bad.c '"base/../job/job.h"' '"layer/file.h"'
rejected src/other/bad.c '"base/log.h"' 'not in a known layer'
rejected bench/bad.c '"base/log.h"' 'not a public header'
rejected examples/bad.c '"../src/job/job.h"' 'not a public header'
rejected include/bad.h '<job/job.h>' 'not a public header'
rejected src/queue/bad.c '"job/job.h"' 'queue may not include'

write src/job/heap.h '<stddef.h>'
write src/job/heap.c '"job/job.h"'
write src/job/job.c '"job/job.h"' '"job/heap.h"'
expect 1 "$check" .
output_has 'include cycle: job/job -> job/heap -> job/job'
rm src/job/heap.c

printf '%s\n' 'extern const int log_fixed;' 'extern const char *log_prefix;' >>src/base/log.h
echo 'int count(void) { return log_fixed; } /* log_prefix */' >>src/job/job.c
echo 'void clear(void) { log_prefix = 0; }' >src/base/log.c
expect 0 "$check" .
cat src/base/log.c >>src/job/job.c
expect 1 "$check" .
output_has 'src/job/job.c:4: log_prefix is a writable global of base'

#include "shared_file.h"

#include "base/environment.h"
#include "base/memory.h"
#include "support.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

static int shared_file = -1;

int shared_file_create(int n_pes)
{
    static const char label[] = "peal-wait-table";
    size_t tables = (size_t)n_pes * sizeof(struct wait_table);
    size_t stats = environment_get("PEAL_REPORT") ? (size_t)n_pes * SHARED_STATS_SIZE : 0;
    shared_file = memory_create(label, tables + stats);
    if (shared_file < 0 && errno == EFBIG)
        shared_file = memory_create(label, tables);
    if (shared_file < 0 && errno != EFBIG) /* under a low ulimit -f the job does without */
        die(STATUS_FAILED, "cannot make memory to share with the PEs: %s", strerror(errno));
    return shared_file;
}

static void *map_part(size_t offset, size_t size)
{
    struct stat file;
    if (fstat(shared_file, &file) != 0 || (size_t)file.st_size <= offset)
        return NULL;
    void *part = mmap(NULL, size, PROT_READ, MAP_SHARED, shared_file, (off_t)offset);
    return part == MAP_FAILED ? NULL : part;
}

struct wait_table *shared_file_map_tables(int n_pes)
{
    return map_part(0, (size_t)n_pes * sizeof(struct wait_table));
}

struct shared_stats *shared_file_map_stats(int pe, int n_pes)
{
    return map_part((size_t)n_pes * sizeof(struct wait_table) + (size_t)pe * SHARED_STATS_SIZE,
                    SHARED_STATS_SIZE);
}

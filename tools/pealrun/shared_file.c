#include "shared_file.h"

#include "base/environment.h"
#include "base/memory.h"
#include "base/stats.h"
#include "base/wait_table.h"
#include "support.h"

#include <errno.h>
#include <string.h>

int shared_file = -1;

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

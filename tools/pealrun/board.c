#include "board.h"

#include "base/environment.h"
#include "base/ledger.h"
#include "base/wait_table.h"
#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

int board_file = -1;

/* Past the limit the kernel would signal. */
static bool may_have_file_of(size_t size)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) != 0 || limit.rlim_cur >= size;
}

int board_create(int n_pes)
{
    size_t size = (size_t)n_pes * sizeof(struct wait_table), ledgers = (size_t)n_pes * LEDGER_SIZE;
    if (!may_have_file_of(size))
        return -1; /* the job can do without */
    if (environment_get("PEAL_REPORT") && may_have_file_of(size + ledgers))
        size += ledgers;
    board_file = memfd_create("peal-wait-table", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (board_file < 0 || ftruncate(board_file, (off_t)size) != 0 ||
        fcntl(board_file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0)
        die(STATUS_FAILED, "cannot make memory to share with the PEs: %s", strerror(errno));
    return board_file;
}

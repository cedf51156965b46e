#include "coll/direct_read.h"

#include <sys/uio.h>
#include <unistd.h>

#include "coll/shm_barrier.h"
#include "transport/topology.h"

static pid_t processes[SHM_BARRIER_MAX_PES]; /* those that are known to be these PEs */

struct direct_source direct_source_of(const void *data)
{
    pid_t *own = &processes[topology()->pe];
    if (!*own)
        *own = getpid();
    return (struct direct_source){*own, topology(), data};
}

/* One call moves at most 2 GiB. */
static bool read_all(pid_t process, char *target, const char *source, size_t size)
{
    for (size_t done = 0; done < size;) {
        struct iovec to = {target + done, size - done}, from = {(char *)source + done, size - done};
        ssize_t moved = process_vm_readv(process, &to, 1, &from, 1, 0);
        if (moved <= 0)
            return false;
        done += (size_t)moved;
    }
    return true;
}

bool direct_read(void *target, int pe, struct direct_source source, size_t size)
{
    /* If that PE is in another PID namespace, its number may mean some other process here. */
    if (processes[pe] != source.process) {
        struct topology theirs;
        if (!read_all(source.process, (char *)&theirs, source.identity, sizeof theirs) ||
            theirs.job != topology()->job || theirs.pe != pe)
            return false;
        processes[pe] = source.process;
    }
    return read_all(source.process, target, source.data, size);
}

#include "memory/globals.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "base/resources.h"
#include "base/text.h"
#include "memory/data_segment.h"
#include "memory/symmetric.h"
#include "transport/local.h"

static char *map_local_pe(int pe, int fd, size_t size)
{
    struct stat file;
    if (fstat(fd, &file) != 0 || (size_t)file.st_size != size)
        return NULL; /* it runs another program, with other globals */
    char *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (copy == MAP_FAILED)
        log_fatal("cannot map the global variables of PE %d, %s: %s", pe, text_amount(size).chars,
                  resources_cause(ENOMEM).chars);
    madvise(copy, size, MADV_DONTDUMP);
    return copy;
}

void globals_open(void)
{
    const struct data_segment *data = data_segment_get();
    struct segment *segment = segment_edit(SEGMENT_GLOBALS);
    segment->base = data->start;
    segment->reserved = (size_t)(data->end - data->start);
    /* Relaxed: the job's first barrier comes before any access. */
    atomic_store_explicit(&segment->size, segment->reserved, memory_order_relaxed);
    segment->copies = must_calloc((size_t)topology()->n_pes, sizeof *segment->copies);
    for (int rank = 0; rank < topology()->n_local; rank++) {
        int pe = topology()->local_pes[rank], fd = local_share_fd(rank, data->fd);
        if (pe == topology()->pe)
            segment->copies[pe] = segment->base;
        else if (fd >= 0 && data->fd >= 0) /* two PEs map each other, or neither does */
            segment->copies[pe] = map_local_pe(pe, fd, segment->reserved);
        if (fd >= 0)
            close(fd);
    }
}

void globals_close(void)
{
    struct segment *segment = segment_edit(SEGMENT_GLOBALS);
    for (int rank = 0; rank < topology()->n_local; rank++) {
        char *copy = segment->copies[topology()->local_pes[rank]];
        if (copy && copy != segment->base)
            munmap(copy, segment->reserved);
    }
    free(segment->copies);
    *segment = (struct segment){0};
}

bool globals_all_mapped(void)
{
    for (int rank = 0; rank < topology()->n_local; rank++)
        if (!segment_get(SEGMENT_GLOBALS)->copies[topology()->local_pes[rank]])
            return false;
    return true;
}

bool globals_constant(const void *address, size_t size)
{
    const struct data_segment *data = data_segment_get();
    size_t length = (size_t)(data->start - data->constants);
    size_t offset = (uintptr_t)address - (uintptr_t)data->constants;
    return offset < length && size <= length - offset;
}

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

static struct segment *const segment = &segments[SEGMENT_GLOBALS];

static char *map_local_pe(int pe, int fd)
{
    struct stat file;
    if (fstat(fd, &file) != 0 || (size_t)file.st_size != segment->size)
        return NULL; /* another program, whose globals are not ours */
    char *copy = mmap(NULL, segment->size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (copy == MAP_FAILED)
        log_fatal("cannot map the global variables of PE %d, %s: %s", pe,
                  text_amount(segment->size).chars, resources_cause(ENOMEM).chars);
    madvise(copy, segment->size, MADV_DONTDUMP);
    return copy;
}

void globals_open(void)
{
    const struct image *image = image_of_program();
    segment->base = image->start;
    segment->size = segment->reserved = (size_t)(image->end - image->start);
    segment->copies = must_calloc((size_t)topology()->n_pes, sizeof *segment->copies);
    for (int place = 0; place < topology()->n_local; place++) {
        int pe = topology()->local_pes[place], fd = local_share_fd(place, image->fd);
        if (pe == topology()->pe)
            segment->copies[pe] = segment->base;
        else if (fd >= 0 && image->fd >= 0) /* two PEs map each other, or neither does */
            segment->copies[pe] = map_local_pe(pe, fd);
        if (fd >= 0)
            close(fd);
    }
}

void globals_close(void)
{
    for (int place = 0; place < topology()->n_local; place++) {
        char *copy = segment->copies[topology()->local_pes[place]];
        if (copy && copy != segment->base)
            munmap(copy, segment->size);
    }
    free(segment->copies);
    *segment = (struct segment){0};
}

bool globals_all_mapped(void)
{
    for (int place = 0; place < topology()->n_local; place++)
        if (!segment->copies[topology()->local_pes[place]])
            return false;
    return true;
}

bool globals_constant(const void *address, size_t size)
{
    const struct image *image = image_of_program();
    size_t length = (size_t)(image->start - image->constants);
    size_t offset = (uintptr_t)address - (uintptr_t)image->constants;
    return offset < length && size <= length - offset;
}

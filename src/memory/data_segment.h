/* The program's writable data, which a constructor moves onto a memfd so that local PEs can map
 * it. It stays at the same addresses. */
#ifndef PEAL_MEMORY_DATA_SEGMENT_H
#define PEAL_MEMORY_DATA_SEGMENT_H

#include <link.h>
#include <stdint.h>

struct data_segment {
    char *constants;   /* read-only from here to `start` */
    char *start, *end; /* whole pages */
    int fd;            /* holds [start, end), or is -1 if the data could not safely be moved */
    size_t extent;     /* from `start` to the last variable's end */
    uintptr_t bias;    /* what the loader added to the file's addresses */
    const ElfW(Phdr) * headers;
    size_t n_headers;
};

const struct data_segment *data_segment_get(void);

#endif

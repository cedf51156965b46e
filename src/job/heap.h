/* The symmetric heap. Allocating, resizing and freeing are collective, and include a barrier.
 * `routine` names the caller in messages. */
#ifndef PEAL_JOB_HEAP_H
#define PEAL_JOB_HEAP_H

#include <peal.h>
#include <stdbool.h>

#include "base/text.h"

#define HEAP_ALIGNMENT 64

void heap_open(void);
void heap_close(void);

/* `size` is not 0. `alignment` is a power of two, and is raised to at least HEAP_ALIGNMENT. Fails
 * with PEAL_ERR_MEMORY on every PE or on none. The job ends if the PEs' arguments differ. */
peal_status heap_alloc(const char *routine, size_t size, size_t alignment, bool zeroed,
                       void **memory);

/* Changes the size of *memory to `size`, not 0, moving it if need be. On failure it is untouched.
 * Fails as heap_alloc and heap_free do. */
peal_status heap_resize(const char *routine, size_t size, void **memory);

/* Fails at once, with PEAL_ERR_ADDRESS, unless `memory` is a live allocation. */
peal_status heap_free(const char *routine, void *memory);

/* These append why the last call failed with PEAL_ERR_MEMORY, or with PEAL_ERR_ADDRESS. */
void heap_explain_shortage(struct text *text, size_t alignment);
void heap_explain_address(struct text *text, const void *memory);

/* The bytes from `memory` to the end of its allocation, or 0 if it lies in none. It is not
 * collective, but takes no lock, so only the thread that allocates may call it. */
size_t heap_rest_of_block(const void *memory);

#endif

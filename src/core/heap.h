/* The symmetric heap. Every call is collective, with a barrier inside.
 * `routine` names the caller in messages. */
#ifndef PEAL_CORE_HEAP_H
#define PEAL_CORE_HEAP_H

#include <peal.h>
#include <stdbool.h>

#define HEAP_ALIGNMENT 64

void heap_open(void);
void heap_close(void);

/* `size` is not 0; `alignment` is a power of two. Fails on every PE or on none: with
 * PEAL_ERR_MEMORY, or PEAL_ERR_ARGUMENT if the PEs asked for different things. */
peal_status heap_alloc(const char *routine, size_t size, size_t alignment, bool zeroed,
                       void **memory);

/* Changes the size of *memory to `size`, not 0, moving it if need be. On failure it is untouched.
 * Fails as heap_alloc and heap_free do. */
peal_status heap_resize(const char *routine, size_t size, void **memory);

/* Fails at once, with PEAL_ERR_ADDRESS, unless `memory` is a live allocation. */
peal_status heap_free(const char *routine, void *memory);

#endif

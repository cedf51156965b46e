/* Memory for the results of collective calls, and for their temporary arrays. The page faults of
 * fresh memory cost more than copying into it, so large pieces get huge pages, and a few that have
 * been released are kept for reuse until the job ends. */
#ifndef PEAL_CONTAINER_RESULT_MEMORY_H
#define PEAL_CONTAINER_RESULT_MEMORY_H

#include <stddef.h>

/* Room for `count` items, aligned to a cache line. NULL if the size overflows, or if the address
 * space or the host's free memory is lacking. It needs the job. */
void *result_memory_get(size_t count, size_t item_size);

/* Any thread may call this, with or without a job. NULL is allowed. */
void result_memory_put(void *memory);

#endif

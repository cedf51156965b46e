/* Zeroed memory whose pages are all present. A request that cannot be met ends the job. */
#ifndef BENCH_MEMORY_H
#define BENCH_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

/* Private memory, on huge pages where the kernel grants them. `huge` may be NULL. */
void *bench_private_alloc(size_t size, bool *huge);
void bench_private_free(void *memory, size_t size);

/* The bytes that a "Field: N kB" line of a /proc file gives, or `otherwise`. */
size_t bench_proc_bytes(const char *path, const char *field, size_t otherwise);

#endif

/* The memory of one context's tables. Subtables are blocks of one size, so none is ever stranded.
 * A request is refused while the kernel could still supply the rest of the program, so that running
 * out is an error and not the OOM killer. */
#ifndef PEAL_CONTAINER_TABLE_POOL_H
#define PEAL_CONTAINER_TABLE_POOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zero it, and set `block_size`. */
struct table_pool {
    size_t block_size; /* a power of two, and at least a page */
    size_t n_blocks;   /* in use */
    struct pool_chunk *chunks;
    size_t n_chunks, first_free; /* no chunk before `first_free` has a free block */
    size_t credit;               /* bytes that table_pool_malloc may give without asking */
    uint32_t refusals;           /* requests to refuse before the kernel is asked again */
    bool is_moving;              /* as much is being freed elsewhere, so nothing is refused */
};

/* A block of zeros, or NULL. */
void *table_pool_take(struct table_pool *pool);

/* Returns a block's memory to the kernel. */
void table_pool_give_back(struct table_pool *pool, void *block);

/* Whether so many bytes of blocks could be had now, with as much to spare. */
bool table_pool_could_supply(size_t size);

/* malloc and free, for what is smaller than a block. */
void *table_pool_malloc(struct table_pool *pool, size_t size);
void table_pool_free(struct table_pool *pool, void *memory, size_t size);

/* Frees all blocks. */
void table_pool_release(struct table_pool *pool);

#endif

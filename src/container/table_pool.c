#include "container/table_pool.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/compiler.h"
#include "base/memory.h"
#include "transport/topology.h"

#ifndef MADV_POPULATE_WRITE
#define MADV_POPULATE_WRITE 23 /* Linux 5.14 */
#endif

/* The memory and the address space that tables leave to each PE, for its messages above all. */
#define RESERVE ((size_t)16 << 20)
/* Asking how much memory is available is slow, so a process asks once for up to so many bytes. */
#define MAX_ALLOWANCE ((size_t)64 << 20)
#define CREDIT ((size_t)64 << 10)
#define REFUSALS_PER_QUESTION 65536
/* A smaller pool would leave too large a share of its last huge page unused. */
#define MIN_FOR_HUGE_PAGES ((size_t)8 << 20)
#define MAX_CHUNK_BLOCKS 64

/* One mapping. */
struct pool_chunk {
    char *memory;
    size_t n_blocks;
    uint64_t free; /* a bit for each block */
};

/* This PE's share of the available memory, less the reserve. */
static size_t spare_memory(void)
{
    size_t share = memory_available() / size_max((size_t)topology()->machine_pes, 1);
    return share - size_min(share, RESERVE);
}

static bool has_memory_for(size_t size)
{
    /* Relaxed: it is only a count. Threads that ask together each overshoot by one request. */
    static _Atomic int64_t allowance;
    if (atomic_fetch_sub_explicit(&allowance, (int64_t)size, memory_order_relaxed) >= (int64_t)size)
        return true;
    size_t spare = spare_memory();
    size_t next = spare < size ? 0 : size_min((spare - size) / 4, MAX_ALLOWANCE);
    atomic_store_explicit(&allowance, (int64_t)next, memory_order_relaxed);
    return size <= spare;
}

/* Tests RLIMIT_AS, RLIMIT_DATA and a strict limit on overcommit, all at once. */
static bool has_addresses_for(size_t size)
{
    void *trial = mmap(NULL, size + RESERVE, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return trial != MAP_FAILED && munmap(trial, size + RESERVE) == 0;
}

bool table_pool_could_supply(size_t size)
{
    return size <= spare_memory() / 2 && has_addresses_for(2 * size);
}

static bool may_use(struct table_pool *pool, size_t size, bool needs_addresses)
{
    if (pool->is_moving)
        return true;
    if (pool->refusals) {
        pool->refusals--;
        return false;
    }
    if (has_memory_for(size) && (!needs_addresses || has_addresses_for(size)))
        return true;
    pool->refusals = REFUSALS_PER_QUESTION;
    return false;
}

static uint64_t all_blocks(size_t count)
{
    return UINT64_MAX >> (MAX_CHUNK_BLOCKS - count);
}

static char *map_chunk(const struct table_pool *pool, size_t size)
{
    if (pool->n_blocks * pool->block_size >= MIN_FOR_HUGE_PAGES && size % HUGE_PAGE == 0)
        return memory_map_private(size);
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

/* A chunk has a power of two of blocks, up to a quarter of those in use. */
static bool add_chunk(struct table_pool *pool)
{
    size_t count = 1;
    while (count < MAX_CHUNK_BLOCKS && 8 * count <= pool->n_blocks)
        count *= 2;
    while (count > 1 && !has_addresses_for(count * pool->block_size))
        count /= 2;
    struct pool_chunk *chunks = realloc(pool->chunks, (pool->n_chunks + 1) * sizeof *chunks);
    if (!chunks)
        return false;
    pool->chunks = chunks;
    char *memory = map_chunk(pool, count * pool->block_size);
    if (memory)
        chunks[pool->n_chunks++] = (struct pool_chunk){memory, count, all_blocks(count)};
    return memory != NULL;
}

void *table_pool_take(struct table_pool *pool)
{
    while (pool->first_free < pool->n_chunks && !pool->chunks[pool->first_free].free)
        pool->first_free++;
    bool needs_chunk = pool->first_free == pool->n_chunks;
    if (!may_use(pool, pool->block_size, needs_chunk) || (needs_chunk && !add_chunk(pool)))
        return NULL;
    struct pool_chunk *chunk = &pool->chunks[pool->first_free];
    char *block = chunk->memory + (size_t)__builtin_ctzll(chunk->free) * pool->block_size;
    chunk->free &= chunk->free - 1;
    pool->n_blocks++;
    /* A table reads a page before it writes it, which would take two faults. This also makes the
     * block count against the available memory at once. */
    madvise(block, pool->block_size, MADV_POPULATE_WRITE);
    return block;
}

void table_pool_give_back(struct table_pool *pool, void *block)
{
    struct pool_chunk *chunk = pool->chunks;
    while ((uintptr_t)block - (uintptr_t)chunk->memory >= chunk->n_blocks * pool->block_size)
        chunk++;
    chunk->free |= UINT64_C(1) << (size_t)((char *)block - chunk->memory) / pool->block_size;
    pool->first_free = size_min(pool->first_free, (size_t)(chunk - pool->chunks));
    pool->n_blocks--;
    pool->refusals = 0;
    if (chunk->free == all_blocks(chunk->n_blocks)) {
        munmap(chunk->memory, chunk->n_blocks * pool->block_size);
        *chunk = pool->chunks[--pool->n_chunks];
    } else if (madvise(block, pool->block_size, MADV_DONTNEED) != 0) {
        memset(block, 0, pool->block_size); /* the program has locked its memory */
    }
}

void *table_pool_malloc(struct table_pool *pool, size_t size)
{
    if (pool->credit < size) {
        size_t more = size_max(size, CREDIT);
        if (!may_use(pool, more, true))
            return NULL;
        pool->credit += more;
    }
    pool->credit -= size;
    return malloc(size);
}

void table_pool_free(struct table_pool *pool, void *memory, size_t size)
{
    free(memory);
    pool->credit = size_min(pool->credit + size, 16 * CREDIT);
}

void table_pool_release(struct table_pool *pool)
{
    for (size_t i = 0; i < pool->n_chunks; i++)
        munmap(pool->chunks[i].memory, pool->chunks[i].n_blocks * pool->block_size);
    free(pool->chunks);
    *pool = (struct table_pool){.block_size = pool->block_size};
}

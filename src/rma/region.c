#include "rma/region.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/handle_table.h"
#include "base/lock.h"
#include "base/log.h"
#include "memory/symmetric.h"
#include "progress/wait.h"
#include "transport/local.h"

/* Each local PE's part of the shared memory is a state for each slot, then the exclusion word. */
#define PART_ALIGNMENT ((size_t)64 << 10)
#define PART_WORDS (HANDLE_SLOTS + PART_ALIGNMENT / sizeof(uint64_t))

#define MAX_REGIONS 65534 /* as peal.h states */

struct region {
    struct span span;
    uint64_t handle;
};

static struct {
    struct lock lock;
    /* A state is generation << 32, or 0 for a free slot, plus the number of accesses in place that
     * are under way. Other processes read it, so it repeats the table's generation. */
    _Atomic uint64_t *states;
    size_t mapped;
} regions;

static struct handle_table table;

static _Atomic uint64_t *state_of(int pe, region_id id)
{
    return &regions.states[(size_t)topology()->local_rank_of[pe] * PART_WORDS + handle_slot(id)];
}

static bool has_generation(uint64_t state, region_id id)
{
    return id >= HANDLE_SLOTS && state >> 32 == id / HANDLE_SLOTS;
}

/* One of this PE's regions, or NULL. Relaxed: its generation changes only under the lock. */
static struct region *find_own(region_id id)
{
    uint64_t state = atomic_load_explicit(state_of(topology()->pe, id), memory_order_relaxed);
    return has_generation(state, id) ? handle_table_at(&table, handle_slot(id)) : NULL;
}

void regions_open(void)
{
    regions.mapped = (size_t)topology()->n_local * PART_WORDS * sizeof *regions.states;
    regions.states = local_map_shared("peal-regions", &regions.mapped, PART_ALIGNMENT);
}

void regions_close(void)
{
    munmap((void *)regions.states, regions.mapped);
    handle_table_clear(&table, free);
}

_Atomic uint64_t *regions_exclusion_word(int local_rank)
{
    return &regions.states[(size_t)local_rank * PART_WORDS + HANDLE_SLOTS];
}

void regions_lock(void)
{
    lock_acquire(&regions.lock);
}

void regions_unlock(void)
{
    lock_release(&regions.lock);
}

bool region_enter(int owner_pe, region_id id)
{
    /* Take a reference and read the generation in one operation. region_remove clears the
     * generation in the same word, then waits for the count to reach 0, so the memory cannot be
     * freed during our access. Acquire pairs with the release in region_add. */
    uint64_t state = atomic_fetch_add_explicit(state_of(owner_pe, id), 1, memory_order_acquire);
    bool exists = has_generation(state, id);
    if (!exists)
        region_leave(owner_pe, id);
    return exists;
}

void region_leave(int owner_pe, region_id id)
{
    /* Release pairs with the wait in region_remove: our access ends before the memory is reused. */
    atomic_fetch_sub_explicit(state_of(owner_pe, id), 1, memory_order_release);
}

bool region_find(region_id id, struct span *span)
{
    if (id < SEGMENT_COUNT) {
        *span = (struct span){segment_get(id)->base, segment_size(segment_get(id))};
        return true;
    }
    const struct region *region = find_own(id);
    if (region)
        *span = region->span;
    return region;
}

peal_status region_add(struct span span, region_id *id)
{
    struct region *region = must_realloc(NULL, sizeof *region);
    regions_lock();
    uint64_t handle = table.count < MAX_REGIONS ? handle_table_add(&table, region) : 0;
    if (handle) {
        *region = (struct region){span, handle};
        uint64_t generation = handle / HANDLE_SLOTS % UINT32_MAX + 1;
        *id = generation * HANDLE_SLOTS + handle_slot(handle);
        /* An access with a stale key may be counted here. Release pairs with region_enter. */
        atomic_fetch_or_explicit(state_of(topology()->pe, *id), generation << 32,
                                 memory_order_release);
    } else {
        free(region);
    }
    regions_unlock();
    return handle ? PEAL_OK : PEAL_ERR_LIMIT;
}

peal_status region_remove(region_id id)
{
    _Atomic uint64_t *state = state_of(topology()->pe, id);
    regions_lock();
    struct region *region = find_own(id);
    if (region) /* Relaxed: every region_enter comes before or after it in this word's own order. */
        atomic_fetch_and_explicit(state, UINT32_MAX, memory_order_relaxed);
    regions_unlock();
    if (!region)
        return PEAL_ERR_HANDLE;

    struct wait wait = wait_begin("peal_region_unregister", WAIT_ON_MEMORY, WAIT_NO_PE);
    while (atomic_load_explicit(state, memory_order_acquire)) /* pairs with region_leave */
        wait_poll(&wait);
    wait_end(&wait);
    regions_lock();
    handle_table_remove(&table, region->handle);
    regions_unlock();
    free(region);
    return PEAL_OK;
}

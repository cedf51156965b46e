#include "rma/region.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/lock.h"
#include "base/log.h"
#include "base/wait.h"
#include "memory/symmetric.h"
#include "transport/local.h"

#define SLOTS 65536
#define PART_ALIGNMENT ((size_t)64 << 10)
#define PART_WORDS                                                                 \
    (SLOTS + PART_ALIGNMENT / sizeof(uint64_t)) /* the states, then the spare line \
                                                 */

struct slot {
    struct span span;
    uint32_t next_free;
};

static struct {
    struct lock lock;
    /* SLOTS for each local PE, shared: generation << 32, or 0 for a free slot, plus the number of
     * accesses in place that are under way. */
    _Atomic uint64_t *states;
    size_t mapped;
    struct slot *slots;
    uint32_t n_slots, capacity, first_free;
    uint32_t latest; /* generation; it outlives the job, as keys may */
} regions;

static uint32_t slot_of(region_id id)
{
    return id % SLOTS;
}

static _Atomic uint64_t *state_of(int pe, region_id id)
{
    return &regions.states[(size_t)topology()->local_rank_of[pe] * PART_WORDS + slot_of(id)];
}

static bool is_of(region_id id, uint64_t state)
{
    return id >= SLOTS && state >> 32 == id / SLOTS;
}

void regions_open(void)
{
    regions.mapped = (size_t)topology()->n_local * PART_WORDS * sizeof *regions.states;
    regions.states = local_map_shared("peal-regions", &regions.mapped, PART_ALIGNMENT);
    regions.n_slots = SEGMENT_COUNT;
}

void regions_close(void)
{
    munmap((void *)regions.states, regions.mapped);
    free(regions.slots);
    regions.slots = NULL;
    regions.capacity = regions.first_free = 0;
}

_Atomic uint64_t *regions_exclusion_word(int place)
{
    return &regions.states[(size_t)place * PART_WORDS + SLOTS];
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
    /* One word holds both, so we see the region gone, or region_remove sees us. */
    bool exists = is_of(id, ++*state_of(owner_pe, id));
    if (!exists)
        region_leave(owner_pe, id);
    return exists;
}

void region_leave(int owner_pe, region_id id)
{
    --*state_of(owner_pe, id);
}

bool region_find(region_id id, struct span *span)
{
    if (id < SEGMENT_COUNT)
        *span = (struct span){segments[id].base, segments[id].size};
    else if (is_of(id, *state_of(topology()->pe, id)))
        *span = regions.slots[slot_of(id)].span;
    else
        return false;
    return true;
}

/* Returns 0 if there is none. */
static uint32_t take_slot(void)
{
    uint32_t slot = regions.first_free;
    if (slot) {
        regions.first_free = regions.slots[slot].next_free;
        return slot;
    }
    if (regions.n_slots == SLOTS)
        return 0;
    if (regions.n_slots >= regions.capacity) {
        regions.capacity = regions.capacity ? 2 * regions.capacity : 16;
        regions.slots = must_realloc(regions.slots, regions.capacity * sizeof *regions.slots);
    }
    return regions.n_slots++;
}

peal_status region_add(struct span span, region_id *id)
{
    regions_lock();
    uint32_t slot = take_slot();
    if (slot) {
        regions.slots[slot].span = span;
        regions.latest = regions.latest % UINT32_MAX + 1;
        *state_of(topology()->pe, slot) |= (uint64_t)regions.latest << 32;
        *id = (region_id)regions.latest * SLOTS + slot;
    }
    regions_unlock();
    return slot ? PEAL_OK : PEAL_ERR_LIMIT;
}

peal_status region_remove(region_id id)
{
    _Atomic uint64_t *state = state_of(topology()->pe, id);
    regions_lock();
    bool exists = is_of(id, *state);
    if (exists)
        *state &= UINT32_MAX;
    regions_unlock();
    if (!exists)
        return PEAL_ERR_HANDLE;

    struct waiter waiter = {.what = "peal_region_unregister", .on_memory = true};
    while (*state)
        wait_step(&waiter);
    regions_lock();
    regions.slots[slot_of(id)].next_free = regions.first_free;
    regions.first_free = slot_of(id);
    regions_unlock();
    return PEAL_OK;
}

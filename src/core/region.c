#include "core/region.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/lock.h"
#include "base/log.h"
#include "base/wait.h"
#include "core/symmetric.h"
#include "transport/mates.h"

#define SLOTS 65536

struct slot {
    struct span span;
    uint32_t next_free;
};

static struct {
    struct lock lock;
    _Atomic uint32_t *generations; /* SLOTS for each host-mate, shared; 0 for a free slot */
    size_t mapped;
    struct slot *slots;
    uint32_t n_slots, capacity, first_free;
    uint32_t latest; /* generation; it outlives the job, as keys may */
} regions;

static uint32_t slot_of(region_id id)
{
    return id % SLOTS;
}

static _Atomic uint32_t *generation_of(int pe, uint32_t slot)
{
    return &regions.generations[(size_t)hosts.mate_of[pe] * SLOTS + slot];
}

void regions_open(void)
{
    regions.mapped = (size_t)hosts.n_mates * SLOTS * sizeof *regions.generations;
    regions.generations = mates_map("peal-regions", &regions.mapped, (size_t)64 << 10);
    regions.n_slots = SEGMENT_COUNT;
}

void regions_close(void)
{
    munmap((void *)regions.generations, regions.mapped);
    free(regions.slots);
    regions.slots = NULL;
    regions.capacity = regions.first_free = 0;
}

void regions_hold(void)
{
    lock_acquire(&regions.lock);
}

void regions_release(void)
{
    lock_release(&regions.lock);
}

static bool region_exists_on(int mate_pe, region_id id)
{
    return id >= SLOTS && slot_of(id) >= SEGMENT_COUNT &&
           atomic_load_explicit(generation_of(mate_pe, slot_of(id)), memory_order_seq_cst) ==
               id / SLOTS;
}

/* No region has slot 0, so its word counts a PE's accesses in place that are under way. */
static _Atomic uint32_t *visits_of(int pe)
{
    return generation_of(pe, 0);
}

bool region_enter(int mate_pe, region_id id)
{
    /* Sequentially consistent, as in region_remove: we see the region gone, or it sees us. */
    ++*visits_of(hosts.pe);
    bool exists = region_exists_on(mate_pe, id);
    if (!exists)
        region_leave();
    return exists;
}

void region_leave(void)
{
    --*visits_of(hosts.pe);
}

bool region_find(region_id id, struct span *span)
{
    if (id < SEGMENT_COUNT)
        *span = (struct span){segments[id].base, segments[id].size};
    else if (region_exists_on(hosts.pe, id))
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
    regions_hold();
    uint32_t slot = take_slot();
    if (slot) {
        regions.slots[slot].span = span;
        regions.latest = regions.latest % UINT32_MAX + 1;
        *generation_of(hosts.pe, slot) = regions.latest;
        *id = (region_id)regions.latest * SLOTS + slot;
    }
    regions_release();
    return slot ? PEAL_OK : PEAL_ERR_LIMIT;
}

peal_status region_remove(region_id id)
{
    regions_hold();
    bool exists = region_exists_on(hosts.pe, id);
    if (exists) {
        *generation_of(hosts.pe, slot_of(id)) = 0;
        regions.slots[slot_of(id)].next_free = regions.first_free;
        regions.first_free = slot_of(id);
    }
    regions_release();
    struct waiter waiter = {.what = "peal_region_unregister", .on_memory = true};
    for (int place = 0; exists && place < hosts.n_mates; place++)
        while (*visits_of(hosts.mates[place]))
            wait_step(&waiter);
    return exists ? PEAL_OK : PEAL_ERR_HANDLE;
}

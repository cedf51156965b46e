/* Each local PE has one shared word, whose high half counts claims on it and whose low half counts
 * its plain sections. Both sides add to that word before they act, so whichever comes second sees
 * the other: a plain section then backs out, and a claim waits. */
#include "rma/exclusion.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/cpu.h"
#include "base/lock.h"
#include "base/log.h"
#include "base/threads.h"
#include "rma/region.h"
#include "rma/session.h"

#define PLAIN UINT64_C(1)
#define CLAIM (UINT64_C(1) << 32)
#define SPINS 256 /* before a claim yields to the section, which may need this core */

/* The local PEs that one thread has claimed, in one job. */
struct claims {
    unsigned epoch;
    int count;
    bool on_local_pe[];
};

static struct {
    struct lock lock; /* keeps the job from ending under a thread that releases as it exits */
    unsigned epoch;   /* counts from 1; 0 while no job runs */
    pid_t process;
    _Atomic uint64_t *own_word;
    /* Any thread reads these while one changes them, which at worst costs it a claim. The barrier
     * after exclusion_set_range publishes a range, so the flag is relaxed. */
    atomic_bool guards_any;
    struct intervals ranges[EXCLUSION_SPACES];
} exclusion;

static THREAD_LOCAL struct claims *own_claims;

/* ---- Ranges ---- */

static struct location locate(const void *address)
{
    struct location at = symmetric_locate(address);
    return at.offset < segment_get(at.segment)->reserved
               ? at
               : (struct location){EXCLUSION_PRIVATE, (uintptr_t)address};
}

/* A segment's hull is the smallest range that covers all its guarded ranges. The stores are
 * relaxed, for the reason given in exclusion_in_hull. */
static void update_hulls(void)
{
    bool any = false;
    for (unsigned space = 0; space < EXCLUSION_SPACES; space++) {
        const struct intervals *ranges = &exclusion.ranges[space];
        any |= intervals_highest(ranges) != 0;
        if (space == EXCLUSION_PRIVATE)
            continue;
        struct guarded_range *hull = &segment_edit(space)->guarded;
        atomic_store_explicit(&hull->start, intervals_lowest(ranges), memory_order_relaxed);
        atomic_store_explicit(&hull->end, intervals_highest(ranges), memory_order_relaxed);
    }
    atomic_store_explicit(&exclusion.guards_any, any, memory_order_relaxed);
}

void exclusion_bounds(unsigned space, const void *memory, size_t size, uint64_t *start,
                      uint64_t *end)
{
    struct location at = locate(memory);
    size_t limit = space == EXCLUSION_PRIVATE ? SIZE_MAX : segment_get(space)->reserved;
    bool is_here = size && at.segment == space;
    /* Atomics are looked up by their first byte, which may lie just before the range. */
    *start = is_here ? at.offset - at.offset % sizeof(uint64_t) : UINT64_MAX;
    *end = is_here ? at.offset + size_min(size, limit - at.offset) : 0;
}

void exclusion_set_range(unsigned slot, unsigned space, uint64_t start, uint64_t end)
{
    intervals_set(&exclusion.ranges[space], slot, start, end);
    update_hulls();
}

void exclusion_unguard(unsigned slot)
{
    for (size_t space = 0; space < EXCLUSION_SPACES; space++)
        intervals_set(&exclusion.ranges[space], slot, 0, 0);
    update_hulls();
}

bool exclusion_guards_any(void)
{
    return atomic_load_explicit(&exclusion.guards_any, memory_order_relaxed);
}

bool exclusion_guards(const void *address)
{
    struct location at = locate(address);
    return intervals_may_cover(&exclusion.ranges[at.segment], at.offset);
}

/* ---- The shared word ---- */

bool exclusion_begin_plain(void)
{
    /* Relaxed, as the addition decides. Without this test, an owner that kept retrying could stop
     * a claim from ever seeing the low half at 0. */
    if (atomic_load_explicit(exclusion.own_word, memory_order_relaxed) >= CLAIM)
        return false;
    /* Acquire pairs with remove_claim: the section's loads must not miss the atomics of a claim
     * that has ended. */
    if (atomic_fetch_add_explicit(exclusion.own_word, PLAIN, memory_order_acquire) < CLAIM)
        return true;
    exclusion_end_plain();
    return false;
}

void exclusion_end_plain(void)
{
    /* Release pairs with add_claim: a late store of the section would overwrite an atomic. */
    atomic_fetch_sub_explicit(exclusion.own_word, PLAIN, memory_order_release);
}

static void add_claim(_Atomic uint64_t *word)
{
    /* Each acquire pairs with exclusion_end_plain, so that our atomics follow its stores. */
    uint64_t seen = atomic_fetch_add_explicit(word, CLAIM, memory_order_acquire);
    for (unsigned spins = 0; seen % CLAIM; spins++) {
        if (spins < SPINS)
            cpu_relax();
        else
            sched_yield();
        seen = atomic_load_explicit(word, memory_order_acquire);
    }
}

static void remove_claim(_Atomic uint64_t *word)
{
    /* Release pairs with exclusion_begin_plain: a late atomic would be overwritten by a section. */
    atomic_fetch_sub_explicit(word, CLAIM, memory_order_release);
}

void exclusion_begin_serving(void)
{
    add_claim(exclusion.own_word);
}

void exclusion_end_serving(void)
{
    remove_claim(exclusion.own_word);
}

/* ---- A thread's claims ---- */

static NOINLINE void release_all(void)
{
    lock_acquire(&exclusion.lock);
    if (own_claims->epoch == exclusion.epoch) {
        /* A session may hold atomics that rely on these claims. This takes the sessions' lock even
         * if none is open, which orders us after another thread that has just drained ours. */
        sessions_drain_all();
        for (int local_rank = 0; local_rank < topology()->n_local; local_rank++) {
            if (own_claims->on_local_pe[local_rank])
                remove_claim(regions_exclusion_word(local_rank));
            own_claims->on_local_pe[local_rank] = false;
        }
    }
    own_claims->count = 0;
    lock_release(&exclusion.lock);
}

void exclusion_release_claims(void)
{
    if (UNLIKELY(own_claims && own_claims->count))
        release_all();
}

static void release_at_exit(void *claims)
{
    if (getpid() == exclusion.process) /* a forked child has a copy of its parent's record */
        exclusion_release_claims();
    free(claims);
    own_claims = NULL;
}

static NOINLINE void claim_if_guarded(int local_rank, const void *address)
{
    static struct thread_exit exit_hook = {.release = release_at_exit};
    if (!exclusion_guards(address))
        return;
    if (!own_claims || own_claims->epoch != exclusion.epoch) {
        free(own_claims);
        own_claims = must_calloc(1, sizeof *own_claims + (size_t)topology()->n_local *
                                                             sizeof own_claims->on_local_pe[0]);
        own_claims->epoch = exclusion.epoch;
        thread_at_exit(&exit_hook, own_claims);
    }
    add_claim(regions_exclusion_word(local_rank));
    own_claims->on_local_pe[local_rank] = true;
    own_claims->count++;
}

void exclusion_claim_word(int pe, const void *address)
{
    int local_rank = topology()->local_rank_of[pe];
    if (!own_claims || own_claims->epoch != exclusion.epoch || !own_claims->on_local_pe[local_rank])
        claim_if_guarded(local_rank, address);
}

/* ---- The job's start and end ---- */

static void set_epoch(unsigned epoch)
{
    lock_acquire(&exclusion.lock);
    exclusion.epoch = epoch;
    lock_release(&exclusion.lock);
}

void exclusion_open(void)
{
    if (!exclusion.process)
        exclusion.process = getpid();
    exclusion.own_word = regions_exclusion_word(topology()->local_rank_of[topology()->pe]);
    set_epoch(topology()->epoch + 1);
}

void exclusion_close(void)
{
    set_epoch(0);
    for (unsigned slot = 0; exclusion_guards_any(); slot++)
        exclusion_unguard(slot);
}

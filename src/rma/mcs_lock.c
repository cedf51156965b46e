/* The MCS lock (Mellor-Crummey and Scott): a PE spins on its own node until its predecessor grants
 * it the lock. One half of the long is the queue's tail, used only on the lock's home PE. The other
 * half is each PE's node, which its threads take in order. Both name a PE by an id: its number plus
 * one. */
#include "rma/mcs_lock.h"

#include <stdio.h>

#include "base/hash.h"
#include "base/lock.h"
#include "base/log.h"
#include "progress/polling.h"
#include "progress/wait.h"
#include "rma/rma.h"
#include "transport/transport.h"

#define TAKEN (UINT32_C(1) << 31) /* by a thread of this PE */
#define GRANTED (UINT32_C(1) << 30)
#define SUCCESSOR (GRANTED - 1)

struct mcs_word {
    uint32_t tail, node;
} __attribute__((may_alias));

/* The threads that wait for this PE's node of any lock, oldest first. */
static struct {
    struct lock lock;
    struct node_waiter {
        struct node_waiter *next;
        const struct mcs_word *wanted;
    } * first;
} node_waiters;

static uint32_t own_id(void)
{
    return (uint32_t)topology()->pe + 1;
}

static uint32_t update(const char *routine, int pe, uint32_t *word, peal_op op, uint32_t operand,
                       uint32_t second)
{
    uint32_t old = 0;
    peal_status status = rma_atomic(pe, word, PEAL_UINT32, op, operand, second,
                                    op == PEAL_OR ? NULL : &old, RMA_NOW);
    if (status != PEAL_OK)
        log_fatal("%s: %s", routine, peal_status_string(status));
    return old;
}

static uint32_t update_tail(const char *routine, struct mcs_word *lock, peal_op op,
                            uint32_t operand, uint32_t second)
{
    int home = (int)(hash_mix(0, symmetric_locate(lock).offset) % (uint64_t)topology()->n_pes);
    return update(routine, home, &lock->tail, op, operand, second);
}

static void node_notify(const char *routine, struct mcs_word *lock, uint32_t id, uint32_t bits)
{
    if (id > (uint32_t)topology()->n_pes)
        log_fatal("%s: lock %p was not zero before its first use", routine, (void *)lock);
    update(routine, (int)id - 1, &lock->node, PEAL_OR, bits, 0);
    if (topology_is_local((int)id - 1)) /* if it slept on, the whole queue would wait */
        shm_wake_pe((int)id - 1);
}

/* Acquire pairs with the atomic in node_notify, so the last holder's writes are visible. */
static uint32_t node_load(const struct mcs_word *lock)
{
    return __atomic_load_n(&lock->node, __ATOMIC_ACQUIRE);
}

static void describe_lock(const void *lock, struct wait_description *description)
{
    char where[64];
    symmetric_describe(where, sizeof where, lock);
    (void)snprintf(description->object, sizeof description->object, "the lock at %s", where);
}

static void describe_own_lock(const void *lock, struct wait_description *description)
{
    describe_lock(lock, description);
    (void)snprintf(description->state, sizeof description->state,
                   "this PE already holds it, or waits for it");
}

/* Waits for any of `bits` in our node, which `pe` will set, and returns them. */
static uint32_t node_wait(const char *routine, const struct mcs_word *lock, uint32_t bits, int pe)
{
    struct wait wait =
        wait_begin_described(routine, WAIT_ON_PEER | WAIT_ON_MEMORY, describe_lock, lock);
    wait.pe = pe;
    while (!(node_load(lock) & bits))
        wait_poll(&wait);
    wait_end(&wait);
    return node_load(lock) & bits;
}

/* Fails if the node is taken, or an older thread wants it. Then `waiter`, unless NULL, stays on the
 * list until a later call succeeds. */
static bool node_take(struct mcs_word *lock, struct node_waiter *waiter)
{
    lock_acquire(&node_waiters.lock);
    struct node_waiter **link = &node_waiters.first;
    bool oldest = true;
    for (; *link && *link != waiter; link = &(*link)->next)
        oldest &= (*link)->wanted != lock;
    /* Acquire pairs with node_release, so the writes of the thread before us are visible. */
    bool taken = oldest && !(__atomic_fetch_or(&lock->node, TAKEN, __ATOMIC_ACQUIRE) & TAKEN);
    if (waiter)
        *link = taken ? waiter->next : waiter;
    lock_release(&node_waiters.lock);
    return taken;
}

/* For a PE that found the queue empty. It is atomic because a successor may be writing to the node,
 * and relaxed because the operation on the tail has acquired. */
static void grant_to_self(struct mcs_word *lock)
{
    __atomic_fetch_or(&lock->node, GRANTED, __ATOMIC_RELAXED);
}

static void node_release(struct mcs_word *lock)
{
    __atomic_store_n(&lock->node, 0, __ATOMIC_RELEASE);
    wait_notify();
}

void mcs_lock_acquire(const char *routine, long *word)
{
    struct mcs_word *lock = (struct mcs_word *)word;
    struct node_waiter waiter = {.wanted = lock};
    if (!node_take(lock, &waiter)) {
        struct wait wait =
            wait_begin_described(routine, WAIT_ON_PEER | WAIT_ON_MEMORY, describe_own_lock, lock);
        while (!node_take(lock, &waiter))
            wait_poll(&wait);
        wait_end(&wait);
    }
    uint32_t predecessor = update_tail(routine, lock, PEAL_SWAP, own_id(), 0);
    if (predecessor) {
        node_notify(routine, lock, predecessor, own_id());
        node_wait(routine, lock, GRANTED, (int)predecessor - 1);
    } else {
        grant_to_self(lock);
    }
}

bool mcs_lock_try(const char *routine, long *word)
{
    struct mcs_word *lock = (struct mcs_word *)word;
    if (node_take(lock, NULL)) {
        if (update_tail(routine, lock, PEAL_COMPARE_SWAP, 0, own_id()) == 0) {
            grant_to_self(lock);
            wait_note_work();
            return true;
        }
        node_release(lock);
    }
    polling_in(routine); /* programs call this in a loop */
    return false;
}

bool mcs_lock_release(const char *routine, long *word)
{
    struct mcs_word *lock = (struct mcs_word *)word;
    if (!(node_load(lock) & GRANTED))
        return false;
    rma_quiet(routine);
    if ((node_load(lock) & SUCCESSOR) ||
        update_tail(routine, lock, PEAL_COMPARE_SWAP, own_id(), 0) != own_id())
        node_notify(routine, lock, node_wait(routine, lock, SUCCESSOR, WAIT_NO_PE), GRANTED);
    node_release(lock);
    return true;
}

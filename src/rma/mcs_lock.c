/* Mellor-Crummey and Scott's queue: a PE waits on its own memory, and is told by its predecessor.
 * One half of the long is the queue's tail, on the lock's home PE. The other is each PE's place in
 * the queue, which its threads take in turn. Both name a PE by its number plus one. */
#include "rma/mcs_lock.h"

#include <stdio.h>

#include "base/hash.h"
#include "base/lock.h"
#include "base/log.h"
#include "progress/peer_wait.h"
#include "progress/polling.h"
#include "rma/rma.h"
#include "transport/transport.h"

#define TAKEN (UINT32_C(1) << 31) /* by a thread of this PE */
#define GRANTED (UINT32_C(1) << 30)
#define SUCCESSOR (GRANTED - 1)

struct halves {
    uint32_t tail, place;
} __attribute__((may_alias));

/* The threads that wait for a place, oldest first. */
static struct {
    struct lock lock;
    struct turn {
        struct turn *next;
        const struct halves *wanted;
    } * first;
} turns;

static uint32_t self(void)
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

static uint32_t update_tail(const char *routine, struct halves *lock, peal_op op, uint32_t operand,
                            uint32_t second)
{
    int home = (int)(hash_mix(0, symmetric_locate(lock).offset) % (uint64_t)topology()->n_pes);
    return update(routine, home, &lock->tail, op, operand, second);
}

static void tell(const char *routine, struct halves *lock, uint32_t whom, uint32_t bits)
{
    if (whom > (uint32_t)topology()->n_pes)
        log_fatal("%s: lock %p was not zero before its first use", routine, (void *)lock);
    update(routine, (int)whom - 1, &lock->place, PEAL_OR, bits, 0);
    if (topology()->local_rank_of[whom - 1] >= 0) /* the whole queue waits while it sleeps */
        shm_wake_pe((int)whom - 1);
}

/* Acquire pairs with the atomic in tell. */
static uint32_t look(const struct halves *lock)
{
    return __atomic_load_n(&lock->place, __ATOMIC_ACQUIRE);
}

static void explain(const void *lock, struct wait_note *note)
{
    char place[64];
    symmetric_describe(place, sizeof place, lock);
    (void)snprintf(note->object, sizeof note->object, "the lock at %s", place);
}

static void explain_own(const void *lock, struct wait_note *note)
{
    explain(lock, note);
    (void)snprintf(note->state, sizeof note->state, "this PE already holds it, or waits for it");
}

/* `whom` is a PE's number plus one, or 0. */
static uint32_t await(const char *routine, const struct halves *lock, uint32_t bits, uint32_t whom)
{
    struct vigil vigil = {.waiter = {.what = routine,
                                     .explain = explain,
                                     .subject = lock,
                                     .whom = (int)whom,
                                     .on_memory = true}};
    while (!(look(lock) & bits))
        vigil_step(&vigil);
    vigil_end(&vigil);
    return look(lock) & bits;
}

/* Fails if the place is taken, or an older thread wants it. Then `turn`, unless NULL, is in line
 * until a later call succeeds. */
static bool take_place(struct halves *lock, struct turn *turn)
{
    lock_acquire(&turns.lock);
    struct turn **link = &turns.first;
    bool oldest = true;
    for (; *link && *link != turn; link = &(*link)->next)
        oldest &= (*link)->wanted != lock;
    /* Acquire pairs with leave_place. */
    bool taken = oldest && !(__atomic_fetch_or(&lock->place, TAKEN, __ATOMIC_ACQUIRE) & TAKEN);
    if (turn)
        *link = taken ? turn->next : turn;
    lock_release(&turns.lock);
    return taken;
}

/* For a PE that found the queue empty. A successor may be writing to the word too. */
static void grant_to_self(struct halves *lock)
{
    __atomic_fetch_or(&lock->place, GRANTED, __ATOMIC_RELAXED);
}

static void leave_place(struct halves *lock)
{
    __atomic_store_n(&lock->place, 0, __ATOMIC_RELEASE);
    wait_notify();
}

void mcs_lock_acquire(const char *routine, long *word)
{
    struct halves *lock = (struct halves *)word;
    struct turn turn = {.wanted = lock};
    if (!take_place(lock, &turn)) {
        struct vigil vigil = {
            .waiter = {
                .what = routine, .explain = explain_own, .subject = lock, .on_memory = true}};
        while (!take_place(lock, &turn))
            vigil_step(&vigil);
        vigil_end(&vigil);
    }
    uint32_t predecessor = update_tail(routine, lock, PEAL_SWAP, self(), 0);
    if (predecessor) {
        tell(routine, lock, predecessor, self());
        await(routine, lock, GRANTED, predecessor);
    } else {
        grant_to_self(lock);
    }
}

bool mcs_lock_try(const char *routine, long *word)
{
    struct halves *lock = (struct halves *)word;
    if (take_place(lock, NULL)) {
        if (update_tail(routine, lock, PEAL_COMPARE_SWAP, 0, self()) == 0) {
            grant_to_self(lock);
            wait_note_work();
            return true;
        }
        leave_place(lock);
    }
    polling_in(routine); /* programs call this in a loop */
    return false;
}

bool mcs_lock_release(const char *routine, long *word)
{
    struct halves *lock = (struct halves *)word;
    if (!(look(lock) & GRANTED))
        return false;
    rma_quiet(routine);
    if ((look(lock) & SUCCESSOR) ||
        update_tail(routine, lock, PEAL_COMPARE_SWAP, self(), 0) != self())
        tell(routine, lock, await(routine, lock, SUCCESSOR, 0), GRANTED);
    leave_place(lock);
    return true;
}

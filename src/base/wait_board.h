/* Memory shared with pealrun, where each thread posts what it waits for. pealrun reads it with no
 * help from the PE, which may be stopped or stuck, and trusts none of it. */
#ifndef PEAL_BASE_WAIT_BOARD_H
#define PEAL_BASE_WAIT_BOARD_H

#include <stdalign.h>
#include <stdatomic.h>

#include "base/wait.h"

/* Names the board's descriptor. A new layout needs a new name. */
#define BOARD_VARIABLE "_PEAL_BOARD_2"
#define BOARD_THREADS 127

enum post_kind {
    POST_WAITING, /* for the job's other threads */
    POST_POLLING, /* in a loop of tests, rather than in a wait */
    POST_OUTSIDE, /* for something that is no part of the job */
};

struct post {
    uint64_t since; /* by clock_now */
    uint8_t kind;   /* an enum post_kind */
    char what[87];
    struct wait_note note;
};

/* One thread's. Nothing marks a wait's end, so a post is current only while its thread is
 * `resting`, or keeps adding to `beats`. */
struct board_slot {
    alignas(512) atomic_int thread; /* the kernel's number for it; 0 while the slot is free */
    atomic_bool resting;
    atomic_uint beats;
    atomic_uint works;   /* wait_works, as of the last beat */
    atomic_uint version; /* odd while the post changes */
    struct post post;
};

/* One PE's. The file holds one for each, in order, and then, if the job is to have a report, a
 * ledger for each. Only the pages in use take memory. */
struct board {
    atomic_int process;  /* 0 until Peal first starts */
    atomic_bool started; /* initialization has come as far as waits */
    atomic_uint n_slots; /* ever used */
    struct board_slot slots[BOARD_THREADS];
};

/* Takes over pealrun's descriptor. A bad one leaves this PE without a board. */
void board_open(int descriptor, int pe, int n_pes);

/* The same for a process that has started no job, unless another has taken its PE's board. */
void board_open_without_job(void);

void board_set_started(bool started);

extern HIDDEN THREAD_LOCAL struct board_slot *board_own_slot;
struct board_slot *board_claim_slot(void);

/* This thread's; NULL without a board. */
static inline struct board_slot *board_slot(void)
{
    return LIKELY(board_own_slot) ? board_own_slot : board_claim_slot();
}

/* Only its thread writes to a slot. Returns the count before. */
static inline unsigned board_beat(struct board_slot *slot)
{
    unsigned beats = atomic_load_explicit(&slot->beats, memory_order_relaxed);
    atomic_store_explicit(&slot->beats, beats + 1, memory_order_relaxed);
    atomic_store_explicit(&slot->works, wait_works, memory_order_relaxed);
    return beats;
}

/* `slot` may be NULL. Relaxed, since pealrun only samples it. */
static inline void board_set_resting(struct board_slot *slot, bool resting)
{
    if (slot)
        atomic_store_explicit(&slot->resting, resting, memory_order_relaxed);
}

/* To the slot that this thread has. `note` may be NULL. */
void board_post(const char *what, enum post_kind kind, uint64_t since,
                const struct wait_note *note);

#endif

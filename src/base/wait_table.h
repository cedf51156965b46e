/* The wait-state table: memory shared with pealrun, where each thread publishes what it waits for.
 * pealrun reads it with no help from the PE, which may be stopped or stuck, and trusts none of it.
 * It only samples the atomics, so all accesses are relaxed unless a comment says otherwise. */
#ifndef PEAL_BASE_WAIT_TABLE_H
#define PEAL_BASE_WAIT_TABLE_H

#include <stdalign.h>
#include <stdatomic.h>

#include "base/wait_description.h"

/* The environment variable that holds the file's descriptor. Change its name if the layout
 * changes. */
#define WAIT_TABLE_VARIABLE "_PEAL_WAIT_TABLE_1"
#define WAIT_TABLE_SLOTS 127

enum wait_entry_kind {
    ENTRY_WAITING, /* for another thread or PE of the job */
    ENTRY_POLLING, /* in the program's own loop of tests */
    ENTRY_OUTSIDE, /* for something that is no part of the job */
};

struct wait_entry {
    uint64_t since; /* by clock_now */
    uint8_t kind;   /* an enum wait_entry_kind */
    struct wait_description description;
};

/* Written only by the thread that owns it. An entry is not cleared when its wait ends, since that
 * would slow short waits. So it is current only while `off_core` is set, or `heartbeat` keeps
 * changing. */
struct wait_slot {
    alignas(512) atomic_int thread; /* the kernel's number for it; 0 while the slot is free */
    atomic_bool off_core;           /* it is yielding or asleep */
    atomic_uint heartbeat;
    atomic_uint work;    /* wait_work_count(), as of the last heartbeat */
    atomic_uint version; /* a seqlock for `entry`: odd while it changes */
    struct wait_entry entry;
};

/* One PE's table. The file holds one for each PE, in order, and then, if the job is to have a
 * report, the shared statistics of each. Only the pages in use take memory. */
struct wait_table {
    atomic_int process;  /* 0 until Peal first starts */
    atomic_bool started; /* initialization has come far enough to wait for other PEs */
    atomic_uint n_slots; /* ever used */
    struct wait_slot slots[WAIT_TABLE_SLOTS];
};

/* Takes over pealrun's descriptor. A bad one leaves this PE without a table. */
void wait_table_open(int descriptor, int pe, int n_pes);

/* The same for a process that has started no job, unless another has taken its PE's table. */
void wait_table_open_without_job(void);

void wait_table_set_started(bool started);

extern HIDDEN THREAD_LOCAL struct wait_thread {
    struct wait_slot *slot;
    unsigned work;
} wait_thread;

/* Call when this thread gets on with the program's work, as by running a handler. That tells a busy
 * wait from a stuck one. Moving messages does not count, since a stuck job has some too. */
static inline void wait_note_work(void)
{
    wait_thread.work++;
}

static inline unsigned wait_work_count(void)
{
    return wait_thread.work;
}

struct wait_slot *wait_slot_claim(void);

/* This thread's slot; NULL without a table. */
static inline struct wait_slot *wait_slot(void)
{
    return LIKELY(wait_thread.slot) ? wait_thread.slot : wait_slot_claim();
}

/* Returns the count before. */
static inline unsigned wait_slot_heartbeat(struct wait_slot *slot)
{
    unsigned count = atomic_load_explicit(&slot->heartbeat, memory_order_relaxed);
    atomic_store_explicit(&slot->heartbeat, count + 1, memory_order_relaxed);
    atomic_store_explicit(&slot->work, wait_thread.work, memory_order_relaxed);
    return count;
}

/* Does nothing if this thread has no slot. */
static inline void wait_slot_set_off_core(bool off_core)
{
    if (wait_thread.slot)
        atomic_store_explicit(&wait_thread.slot->off_core, off_core, memory_order_relaxed);
}

void wait_slot_publish(struct wait_slot *slot, const struct wait_entry *entry);

/* A thread that was stopped while publishing gives a torn entry, which is still safe to use. */
struct wait_entry wait_slot_read(const struct wait_slot *slot, int n_pes);

#endif

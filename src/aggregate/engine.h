/* The aggregation engine's state. Each context of each PE is an endpoint. A context stages
 * records in lanes; a full lane becomes a batch, which a link carries to another endpoint's inbox.
 * docs/architecture.md explains routing, back-pressure and termination. */
#ifndef PEAL_AGGREGATE_ENGINE_H
#define PEAL_AGGREGATE_ENGINE_H

#include <peal.h>

#include "base/divisor.h"
#include "base/lock.h"
#include "base/text.h"
#include "base/wait.h"
#include "batch/batch.h"
#include "coll/deferred.h"
#include "job/job.h"

#define MAX_CONTEXTS 1024
/* With direct routes a link has this many lanes, so that interleaved operations keep long runs. */
#define BUFFERS_PER_HOP 4

/* A run's key: op, array, reply array and flags, a byte each, then the reply's PE.
 * Its records' leading words: [the final endpoint, if relayed] index [the reply's index]. */
#define KEY_REPLY (UINT64_C(1) << 24)
/* With KEY_REPLY: the reply's PE is an endpoint, and its index a ticket for one of its gathers. */
#define KEY_GATHER (UINT64_C(1) << 25)

static inline uint64_t key_for(unsigned op, unsigned array)
{
    return op | array << 8;
}

static inline uint64_t key_with_reply(uint64_t key, unsigned array, int pe)
{
    return key | array << 16 | KEY_REPLY | (uint64_t)(uint32_t)pe << 32;
}

struct key_parts {
    unsigned op, array, reply_array;
    bool replies, gathers;
    int reply_pe;
};

static inline struct key_parts key_parts(uint64_t key)
{
    return (struct key_parts){key & 0xff,      key >> 8 & 0xff,  key >> 16 & 0xff,
                              key & KEY_REPLY, key & KEY_GATHER, (int)(uint32_t)(key >> 32)};
}

/* The bounds are those of the open run's arrays, or 0 with no run open, so a record that matches
 * the key and the bounds needs no other check. */
struct send_buffer {
    alignas(CACHE_LINE) struct batch_writer writer;
    uint64_t bound, reply_bound;
};

/* Depths count round, so that a chain without end cannot starve the batches behind it. */
#define DEPTHS 1024
/* Batches of lesser depth, which are most, share a credit message. */
#define GROUPED_DEPTHS 2

struct next_hop {
    uint32_t endpoint;
    uint32_t credits;
    uint16_t uncredited[GROUPED_DEPTHS]; /* batches sent since the last that asked for credit */
    uint64_t extras[DEPTHS / 64];        /* the depths with a batch in flight beyond the window */
    struct buffer_queue backlog;         /* batches that wait for a credit, the deepest first */
};

enum batch_kind {
    BATCH_DIRECT,
    BATCH_RELAYED,
    BATCH_CREDIT /* only a header */
};

struct batch_header {
    uint32_t to_context, from_endpoint;
    uint32_t hop;     /* the sender's; a credit is a copy of the whole header */
    uint16_t depth;   /* 0 from the program, else 1 more than the batch that gave rise to it */
    uint8_t credits;  /* to return once it has run */
    uint8_t is_extra; /* it was sent beyond the window */
    uint16_t kind;
    uint16_t phase;       /* the sender's barriers passed */
    uint32_t collectives; /* and its PE's completions before a collective */
};

static inline struct batch_header *header_of(struct buffer *batch)
{
    return (struct batch_header *)batch->data;
}

/* See scratch.h. */
struct scratch {
    char *memory; /* aligned to a cache line */
    size_t size;
    size_t shared; /* of that, what is beyond the array's quarter */
    unsigned array;
};

/* What a context keeps for each array. A spell lasts from one giving back of its buffers, in a
 * barrier or a poll, to the next. */
struct array_use {
    struct blocking *updates, *gets;
    uint64_t unblocked;   /* operations that were applied as they came */
    uint32_t epoch;       /* in which that was counted */
    size_t scratch_bytes; /* of the array's quarter */
};

struct context {
    alignas(CACHE_LINE) struct lock inbox_lock;
    atomic_bool inbox_is_filled;
    struct buffer_queue inbox;

    const char *_Atomic borrower; /* the thread that drives it in a collective call, or NULL */

    /* The rest belongs to the context's thread. */
    alignas(CACHE_LINE) struct send_buffer *send_buffers;
    struct next_hop *hops;
    uint32_t *open_buffers, n_open_buffers;
    int number;
    uint32_t endpoint;
    uint32_t column;
    uint16_t phase;            /* barriers passed */
    uint16_t depth;            /* of the batches that the last one to run gives rise to */
    struct buffer_queue ready; /* arrived and not yet run, the deepest first */
    struct buffer_queue early; /* from endpoints that have left a barrier which we are still in */
    uint64_t early_since;      /* the phase and the collectives when those were last looked at */
    uint32_t n_ready;
    uint32_t deep_runs;          /* batches run that lay far along a chain of handlers */
    uint32_t steps;              /* of waiting */
    uint32_t backlog;            /* batches, over all links */
    uint64_t sent, received;     /* batches of every kind */
    uint64_t settled;            /* the job's total of each at the last barrier */
    uint64_t confirmed;          /* how many of this context's are known to have run */
    const char *_Atomic caller;  /* that is in one of its longer calls, or NULL */
    const char *_Atomic routine; /* that call */

    struct array_use *uses;     /* by the array's id */
    struct blocking *blockings; /* all of theirs */
    uint32_t epoch;
    size_t scratch_bytes, shared_scratch_bytes; /* in all, and beyond the arrays' quarters */
    struct scratch spare_scratch;
    struct gathers *gathers;
    bool holds_gather_records; /* a gather elsewhere may be waiting for what is in the lanes */
    uint32_t flush_delay;      /* so many calls of context_make_room */
    bool is_polling;
};

/* Endpoints form a grid, a power of two wide; direct routing is a grid of one column.
 * A context's first `relay_links` links lead along its row, and the rest along its column. */
struct engine {
    struct send_buffer
        *simple_buffers; /* context 0's, while it is the only one and routes are direct */
    uint64_t simple_pes; /* the job's size then, otherwise 0 */
    int n_contexts;
    struct context *contexts;
    uint32_t n_endpoints, n_hops, relay_links;
    uint32_t column_bits, column_mask;
    uint32_t buffer_bits, buffer_mask;
    uint32_t credits_per_hop; /* batches in flight on a link */
    size_t batch_size;
    struct divisor pes;
    bool has_avx2;
    _Atomic uint32_t collectives; /* that this PE has completed operations for */
    struct unregistering {
        const char *routine; /* unless NULL, no operation may name this id any more */
        unsigned id;
        bool is_array;
    } unregistering;
    /* For each context, the one thread that may take its short path. */
    const char *_Atomic short_path_threads[MAX_CONTEXTS];
};

extern HIDDEN struct engine engine;

/* engine.c. Each collective call starts with engine_enter, which starts the engine if need be and
 * completes all operations, or fails with PEAL_ERR_STATE. */
peal_status engine_enter(const char *routine);
peal_status engine_set_contexts(const char *routine, int count);

/* PEAL_OK, PEAL_ERR_STATE or PEAL_ERR_HANDLE. */
peal_status context_check(int context);

/* mistakes.c */

enum engine_step {
    STEP_START = 1,
    STEP_SET_CONTEXTS,
    STEP_ADD_ARRAY,
    STEP_REMOVE_ARRAY,
    STEP_ADD_OPERATION,
    STEP_REMOVE_OPERATION
};

/* What must be the same on every PE. */
struct checked_argument {
    const char *name;
    uint64_t value;
};
#define MAX_ARGUMENTS 3

/* Gives every PE the same status: some PE's problem, or PEAL_ERR_ARGUMENT if they differ in a
 * term. Then, and only then, engine_mismatch says how. */
peal_status engine_agree(const char *routine, enum engine_step step, peal_status problem,
                         const struct checked_argument *arguments, size_t count);
extern HIDDEN struct text engine_mismatch;

void check_unregistering(struct buffer *batch);

/* Ends the job: so many operations will never run. */
_Noreturn COLD void operations_lost(const char *routine, uint64_t count);

/* The operations that the context holds, in any form, and the credits that it has yet to take. */
uint64_t context_count_operations(struct context *context);
uint64_t context_count_credits(struct context *context);

/* Ends the job if a record of a checked run goes past its array's `reach`. */
void run_check_reach(const struct records *run);

_Noreturn COLD void bulk_refuse_changed_input(void);
_Noreturn COLD void context_refuse_sharing(const char *routine, const struct context *context);

/* holder.c. The thread that last used a context holds it, until it exits or another uses it. */
extern HIDDEN THREAD_LOCAL char engine_this_thread;

ALWAYS_INLINE bool context_is_mine(int number)
{
    /* Relaxed: only this thread stores the value that it looks for. */
    return atomic_load_explicit(&engine.short_path_threads[number], memory_order_relaxed) ==
           &engine_this_thread;
}

COLD void context_hold(const char *routine, struct context *context);

/* For a collective call: borrows the contexts that no other thread holds. Unless that is all of
 * them, it borrows only the caller's own, and returns false. A borrower gives them back as soon
 * as they are wanted. */
bool contexts_borrow(int *n_borrowed);
bool contexts_are_wanted(void);
void contexts_give_back(void);

static inline bool context_is_borrowed(const struct context *context)
{
    return atomic_load_explicit(&context->borrower, memory_order_relaxed) == &engine_this_thread;
}

/* For a call that is made while no other thread uses a context: waits for those that are on their
 * way out, and borrows all. Until it is released, the contexts may be replaced. These nest. */
void contexts_acquire_all(const char *routine);
void contexts_forget_holders(void);
void contexts_release_all(void);

/* Around all but the short path, to see a second thread on the context. No atomic exchange is
 * needed: of two that enter together, one finds the other's mark as it leaves. Entering returns
 * false within a call that has entered, and then there is nothing to leave. */
static inline bool context_enter(const char *routine, struct context *context)
{
    if (UNLIKELY(!context_is_mine(context->number)))
        context_hold(routine, context);
    const char *thread = atomic_load_explicit(&context->caller, memory_order_relaxed);
    if (thread == &engine_this_thread)
        return false;
    if (UNLIKELY(thread))
        context_refuse_sharing(routine, context);
    atomic_store_explicit(&context->routine, routine, memory_order_relaxed);
    atomic_store_explicit(&context->caller, &engine_this_thread, memory_order_relaxed);
    return true;
}

static inline void context_leave(const char *routine, struct context *context)
{
    if (UNLIKELY(atomic_load_explicit(&context->caller, memory_order_relaxed) !=
                 &engine_this_thread))
        context_refuse_sharing(routine, context);
    /* Release pairs with contexts_acquire_all. */
    atomic_store_explicit(&context->caller, NULL, memory_order_release);
}

/* count.c: for the report. */
void batch_stats_sent(struct buffer *batch, uint32_t endpoint, bool relayed);
void batch_stats_executed(struct buffer *batch, bool relayed);

/* flow.c */
void flow_open(void);
void flow_send(struct context *context, struct send_buffer *sendbuf, uint16_t depth);

/* Send the lanes that have a credit, and run what has arrived. Each is true if it did anything. */
bool context_flush(struct context *context);
bool context_receive(struct context *context);

/* Runs what has arrived, and waits while the context is throttled. */
void context_make_room(const char *routine, struct context *context);

/* Adds the PEs that must run earlier batches before this context can send what it holds. */
void context_note_slow_receivers(const struct context *context, struct wait_note *note);
void context_explain_wait(const void *context, struct wait_note *note);

/* Whether the program must wait before it adds to the backlog. */
static inline bool context_is_throttled(const struct context *context)
{
    return context->backlog > 4;
}

/* execute.c: runs a direct batch, or passes on the records of a relayed one.
 * False if it is malformed, with nothing applied; but a local PE, which can write this PE's heap
 * anyway, has its indices checked only as they are used. */
bool batch_execute(struct context *context, struct buffer *batch, bool relayed, bool from_local);

/* barrier.c: the barrier, for `count` contexts that the calling thread drives. */
void barrier_open(void);
void barrier_close(void);
void contexts_barrier(const char *routine, int first, int count);

/* One step of a context that waits for the job's operations; false if there was none to take. */
bool context_work(struct context *context);

/* Once all that it has sent is known to have run. Gives back its buffers. */
void context_settle(struct context *context);

/* Whether what waits for idleness is to have a turn, though there may be other work. That work may
 * be handlers that resend themselves until it has run. */
static inline bool context_flush_is_due(struct context *context)
{
    return ++context->steps % 32 == 0;
}

/* Whether it holds records that its counts of batches do not show. */
bool context_holds_records(const struct context *context);

/* completion.c: as in struct deferred_hooks. */
void contexts_complete(const char *routine, struct team *team, enum completion_cause cause);

/* For a checked context. These fail with PEAL_ERR_STATE from a handler. */
peal_status context_poll(const char *routine, int context);
peal_status context_barrier(const char *routine, int context);

#endif

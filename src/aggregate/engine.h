/* The aggregation engine's state. Each context of each PE is an endpoint. A context stages
 * records in lanes; a full lane becomes a batch, which a link carries to another endpoint's inbox.
 * docs/architecture.md explains routing, back-pressure and termination. */
#ifndef PEAL_AGGREGATE_ENGINE_H
#define PEAL_AGGREGATE_ENGINE_H

#include <peal.h>

#include "base/lock.h"
#include "base/text.h"
#include "base/wait.h"
#include "batch/batch.h"
#include "core/job.h"

#define MAX_CONTEXTS 1024
/* With direct routes a link has this many lanes, so that interleaved operations keep long runs. */
#define WAYS 4

/* A run's key: op, array, reply array and flags, a byte each, then the reply's PE.
 * Its records' leading words: [the final endpoint, if relayed] index [the reply's index]. */
#define KEY_REPLY (UINT64_C(1) << 24)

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
    bool replies;
    int reply_pe;
};

static inline struct key_parts key_parts(uint64_t key)
{
    return (struct key_parts){key & 0xff, key >> 8 & 0xff, key >> 16 & 0xff, key & KEY_REPLY,
                              (int)(uint32_t)(key >> 32)};
}

/* The bounds are those of the open run's arrays, or 0 with no run open, so a record that matches
 * the key and the bounds needs no other check. */
struct lane {
    alignas(CACHE_LINE) struct batch_writer writer;
    uint64_t bound, reply_bound;
};

struct link {
    uint32_t endpoint;
    uint32_t credits, sent;
    struct queue backlog; /* batches that wait for a credit */
};

enum batch_kind {
    BATCH_DIRECT,
    BATCH_RELAYED,
    BATCH_CREDIT, /* this and the rest are only a header */
    BATCH_PAUSE,
    BATCH_RESUME
};

struct batch_header {
    uint32_t to_context, from_endpoint;
    uint32_t link; /* the sender's, echoed in a credit */
    uint8_t kind, wants_credit;
    uint16_t phase;
};

struct context {
    alignas(CACHE_LINE) struct lock inbox_lock;
    atomic_bool has_mail;
    struct queue inbox;

    /* The rest belongs to the context's thread. */
    alignas(CACHE_LINE) struct lane *lanes;
    struct link *links;
    uint32_t *open_lanes, n_open_lanes;
    int number;
    uint32_t endpoint;
    uint32_t column;
    uint16_t phase;          /* barriers passed */
    struct queue next_phase; /* from endpoints that have left a barrier which we are still in */
    struct queue to_relay;
    uint32_t backlog, direct_backlog; /* batches, over all links and over the direct ones */
    uint32_t pauses;                  /* endpoints that have asked for no new operations */
    bool pausing;                     /* this one has */
    uint64_t sent, received;          /* batches of every kind */
    uint64_t settled;                 /* the job's total of each at the last barrier */
    const char *_Atomic thread;       /* that is in one of its longer calls, or NULL */
    const char *_Atomic routine;      /* that call */
};

/* Endpoints form a grid, a power of two wide; direct routing is a grid of one column.
 * A context's first `relay_links` links lead along its row, and the rest along its column. */
struct engine {
    struct lane *simple_lanes; /* context 0's, while it is the only one and routes are direct */
    uint64_t simple_pes;       /* the job's size then, otherwise 0 */
    int n_contexts;
    struct context *contexts;
    uint32_t n_endpoints, n_links, relay_links;
    uint32_t column_bits, column_mask;
    uint32_t way_bits, way_mask;
    uint32_t window; /* batches in flight on a link */
    size_t batch_size;
    struct retiring {
        const char *routine; /* unless NULL, no operation may name this id any more */
        unsigned id;
        bool is_array;
    } retiring;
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
struct term {
    const char *name;
    uint64_t value;
};
#define MOST_TERMS 3

/* Gives every PE the same status: some PE's problem, or PEAL_ERR_ARGUMENT if they differ in a
 * term. Then, and only then, engine_dispute says how. */
peal_status engine_agree(const char *routine, enum engine_step step, peal_status problem,
                         const struct term *terms, size_t count);
extern HIDDEN struct text engine_dispute;

void batch_check_retiring(struct buffer *batch);

/* Returns how many operations they held. */
size_t batches_discard(struct queue *batches);

extern HIDDEN THREAD_LOCAL char engine_this_thread;
_Noreturn COLD void context_refuse_sharing(const char *routine, const struct context *context);
void context_await_release(const char *routine, const struct context *context);

/* Around all but the short path, to see a second thread on the context. No atomic exchange is
 * needed: of two that enter together, one finds the other's mark as it leaves. Entering returns
 * false within a call that has entered, and then there is nothing to leave. */
static inline bool context_enter(const char *routine, struct context *context)
{
    const char *thread = atomic_load_explicit(&context->thread, memory_order_relaxed);
    if (thread == &engine_this_thread)
        return false;
    if (UNLIKELY(thread))
        context_refuse_sharing(routine, context);
    atomic_store_explicit(&context->routine, routine, memory_order_relaxed);
    atomic_store_explicit(&context->thread, &engine_this_thread, memory_order_relaxed);
    return true;
}

static inline void context_leave(const char *routine, struct context *context)
{
    if (UNLIKELY(atomic_load_explicit(&context->thread, memory_order_relaxed) !=
                 &engine_this_thread))
        context_refuse_sharing(routine, context);
    /* Release pairs with context_await_release. */
    atomic_store_explicit(&context->thread, NULL, memory_order_release);
}

/* count.c: for the report. */
void count_sent(struct buffer *batch, uint32_t endpoint, bool relayed);
void count_executed(struct buffer *batch, bool relayed);

/* flow.c */
void flow_open(void);
void lane_send(struct context *context, struct lane *lane);
bool context_receive(struct context *context);
void context_make_room(const char *routine, struct context *context);

/* Adds the PEs that must run earlier batches before this context can send what it holds. */
void context_note_laggards(const struct context *context, struct wait_note *note);

/* Sends the lanes that can leave now, and runs what has arrived; true if either did anything. */
bool context_work(struct context *context);

/* execute.c: runs a direct batch, or passes on the records of a relayed one.
 * False if it is malformed, with nothing applied; but a host-mate, which can write this PE's heap
 * anyway, has its indices checked only as they are used. */
bool batch_execute(struct context *context, struct buffer *batch, bool relayed, bool from_mate);

/* barrier.c: the barrier, for `count` contexts that the calling thread drives. */
void barrier_open(void);
void barrier_close(void);
void contexts_barrier(const char *routine, int first, int count);

/* For a checked context. These fail with PEAL_ERR_STATE from a handler. */
peal_status context_poll(const char *routine, int context);
peal_status context_barrier(const char *routine, int context);

#endif

/* The state of aggregation. Each context of each PE is an endpoint. A context stages records in
 * send buffers. A full send buffer becomes a batch, which goes to the inbox of the next hop. */
#ifndef PEAL_AGGREGATE_CONTEXT_H
#define PEAL_AGGREGATE_CONTEXT_H

#include "aggregate/protocol.h"
#include "base/divisor.h"
#include "base/lock.h"
#include "transport/topology.h"

#define MAX_CONTEXTS 1024
/* With more endpoints, routes have two hops, unless PEAL_ROUTING says otherwise. */
#define MAX_DIRECT_ENDPOINTS 64
/* With direct routes, each next hop has several send buffers, so that interleaved operations do
 * not break each other's runs. */
#define BUFFERS_PER_HOP 4
/* Batches below this depth, which are the common ones, share credit messages. */
#define GROUPED_DEPTHS 2

/* The bounds are those of the open run's arrays, and `bound` is 0 if no run is open. So a record
 * that matches the key and the bounds needs no other check. */
struct send_buffer {
    alignas(CACHE_LINE) struct batch_writer writer;
    uint64_t bound;
    union {
        uint64_t reply_bound;
        uint64_t item_form; /* for a run of items: see container.h */
    };
};

struct next_hop {
    uint32_t endpoint;
    uint32_t credits;
    uint16_t uncredited[GROUPED_DEPTHS]; /* batches sent since the last that asked for credits */
    uint64_t extras[DEPTHS / 64];        /* bits: the depths that have an extra batch in flight */
    struct buffer_queue backlog;         /* batches that wait for a credit, the deepest first */
};

/* Memory from scratch.h. */
struct scratch {
    char *memory; /* aligned to a cache line */
    size_t size;
    size_t shared; /* how much of it counts against SCRATCH_SHARED, not the array's quarter */
    unsigned array;
};

/* What a context keeps for each array. */
struct array_use {
    struct blocking *updates, *gets;
    uint64_t unblocked;   /* operations that were applied on arrival */
    uint32_t epoch;       /* in which they were counted */
    size_t scratch_bytes; /* used of the array's quarter */
};

struct context {
    alignas(CACHE_LINE) struct lock inbox_lock;
    atomic_bool inbox_is_filled; /* relaxed: only a hint to take the lock, which orders the inbox */
    struct buffer_queue inbox;

    const char *_Atomic borrower; /* the thread that drives it in a collective call, or NULL */

    /* The rest belongs to the context's thread. */
    alignas(CACHE_LINE) struct send_buffer *send_buffers;
    struct next_hop *hops;
    uint32_t *open_buffers, n_open_buffers; /* the send buffers that hold records */
    int number;
    uint32_t endpoint;
    uint32_t column;
    uint16_t phase;            /* barriers passed */
    uint16_t depth;            /* for the batches that the last one to run gives rise to */
    struct buffer_queue ready; /* arrived and not yet run, the deepest first */
    struct buffer_queue early; /* from endpoints that have left a barrier that we are still in */
    uint64_t early_since;      /* the phase and engine.collectives when `early` was last sorted */
    uint32_t n_ready;
    uint32_t deep_runs;          /* batches run that lay far along a chain of handlers */
    uint32_t steps;              /* counts the steps of waits */
    uint32_t backlog;            /* batches that wait for a credit, over all hops */
    uint64_t sent, received;     /* batches of every kind, credit messages included */
    uint64_t confirmed;          /* how many of `sent` are known to have run */
    const char *_Atomic caller;  /* the thread that has entered it, or NULL */
    const char *_Atomic routine; /* that thread's call; relaxed, since only an error shows it */

    struct array_use *uses;     /* by the array's id */
    struct blocking *blockings; /* a list of every use's `updates` */
    uint32_t epoch;             /* how often a barrier or poll has released the scratch memory */
    size_t scratch_bytes, shared_scratch_bytes; /* in all, and beyond the arrays' quarters */
    struct scratch spare_scratch;
    struct gathers {
        struct gather *all;
        uint32_t count, first_free; /* first_free is `count` if none is free */
        uint32_t with_scratch;
    } gathers;
    bool holds_gather_records; /* a gather elsewhere may be waiting for a send buffer to leave */
    uint32_t flush_delay;      /* calls of context_make_room since then */
    bool is_polling;

    /* Lists of the holds that may have operations, and of those that have had any since the last
     * barrier or poll. */
    struct hold *filled_holds, *used_holds;
    struct buffer_queue kept; /* runs for the container that is being visited */
    uint64_t report_needed;   /* the `loss_reports` by which a loss noted here has been reported */
};

/* Endpoints form a grid whose width is a power of two. A record goes along its sender's row, then
 * along its owner's column. A context's first `relay_hops` next hops lie in its row, and the rest
 * in its column. Direct routing is a grid of one column. */
struct engine {
    /* Routing is "simple" if there is one context and routes are direct. */
    struct send_buffer *simple_buffers;
    uint64_t simple_pes; /* the job's size if routing is simple, otherwise 0 */
    int n_contexts;
    struct context *contexts; /* NULL until aggregation starts */
    uint32_t n_endpoints, n_hops, relay_hops;
    uint32_t column_bits, column_mask;
    uint32_t buffer_bits, buffer_mask; /* select one of a hop's send buffers */
    uint32_t credits_per_hop;
    size_t batch_size;
    size_t n_uses; /* the length of each context's `uses` */
    struct divisor pes;
    bool has_avx2;
    /* How many collective calls this PE has completed operations for. Loads are relaxed: a thread
     * that reads an old count only sets a batch aside until it looks again. */
    _Atomic uint32_t collectives;
    struct unregistering {
        const char *routine; /* unless NULL, no operation may name this id any more */
        unsigned id;
        bool is_array;
    } unregistering;
    /* How many barriers have reported a container's loss. Relaxed: each thread of such a barrier
     * stores the new count before it leaves. */
    _Atomic uint64_t loss_reports;
    /* One thread has acquired all contexts and issues operations, so its waits must serve them. */
    bool serves_all;
    uint32_t visited; /* the handle of the container that is being visited, or 0 */
    /* For each context, the one thread that may take its short path. Relaxed: the lock in
     * context_thread.c, `borrower` and `caller` order the handing over of a context. */
    const char *_Atomic short_path_threads[MAX_CONTEXTS];
};

extern HIDDEN struct engine engine;

/* Whether PEAL_ROUTING makes a job of this many endpoints relay its records. */
bool routes_have_two_hops(uint32_t n_endpoints);

void contexts_create(int count);
void contexts_destroy(void);

/* Makes room for the array in each context's `uses`. The caller has acquired all contexts. */
void contexts_admit_array(unsigned id);

/* Returns PEAL_OK, PEAL_ERR_STATE or PEAL_ERR_HANDLE. */
peal_status context_check(int number);

/* The number of contexts on each PE, or 0 until aggregation starts. */
static inline int contexts_count(void)
{
    return engine.n_contexts;
}

static inline uint64_t engine_loss_reports(void)
{
    return atomic_load_explicit(&engine.loss_reports, memory_order_relaxed);
}

static inline const struct context *context_of(int number)
{
    return &engine.contexts[number];
}

static inline int endpoint_pe(uint32_t endpoint)
{
    return (int)(endpoint / (uint32_t)engine.n_contexts);
}

ALWAYS_INLINE bool is_relayed(const struct context *context, uint32_t endpoint)
{
    return (endpoint & engine.column_mask) != context->column;
}

#endif

/* The counters behind the report. Each thread has its own, so counting takes no atomic
 * instruction. Call stats_add* and stats_waiting only if stats_enabled(). */
#ifndef PEAL_BASE_STATS_H
#define PEAL_BASE_STATS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/compiler.h"

/* X(id, its name in the report). An operation counts once, on the PE that issues it. The list is
 * fixed here, not registered by each layer, because all PEs and pealrun must share one layout. */
#define STATS_KINDS(X)                           \
    X(PUT, "put")                                \
    X(GET, "blocking get")                       \
    X(GET_NBI, "non-blocking get")               \
    X(ATOMIC, "posted atomic")                   \
    X(FETCH, "blocking fetching atomic")         \
    X(FETCH_NBI, "non-blocking fetching atomic") \
    X(UPDATE, "aggregated update")               \
    X(UPDATE_FETCH, "aggregated fetch")          \
    X(BLOCK, "aggregated block")                 \
    X(INVOKE, "aggregated handler call")         \
    X(ITEM, "stream or map item")                \
    X(AM_REQUEST, "active message request")      \
    X(AM_REPLY, "active message reply")          \
    X(COLLECTIVE, "collective transfer")

#define STATS_ID(id, name) STATS_##id,
enum stats_kind {
    STATS_KINDS(STATS_ID) STATS_KIND_COUNT
};
#undef STATS_ID

enum stats_locality {
    STATS_SELF,
    STATS_SAME_HOST,
    STATS_OTHER_HOST,
    STATS_LOCALITIES
};

enum stats_batch_kind {
    STATS_ONE_SIDED_BATCH,
    STATS_AGGREGATED_BATCH,
    STATS_BATCH_KINDS
};

/* Size class 0 is 0 bytes; class c is up to 2^(c-1) bytes; the last has no limit. */
#define STATS_SIZES 23
#define STATS_FILLS 10 /* tenths of a batch's capacity */
#define STATS_ROUTINES 24
/* In a larger job, a power of two of consecutive PEs share a column of the traffic map. */
#define STATS_MAX_COLUMNS 1024

struct traffic {
    uint64_t count, bytes;
};

/* It holds only 64-bit sums, so the totals of several PEs can be added word by word. */
struct stats_totals {
    struct traffic operations[STATS_KIND_COUNT][STATS_LOCALITIES][STATS_SIZES];
    struct traffic batches[STATS_BATCH_KINDS][STATS_FILLS];
    uint64_t batch_capacity[STATS_BATCH_KINDS];
};

struct stats_waits {
    uint64_t total_ns;
    unsigned threads; /* that have waited, less those that reuse an exited thread's counters */
    struct stats_routine {
        char name[72]; /* empty after the last */
        uint64_t ns;
    } routines[STATS_ROUTINES];
};

/* One PE's counts. */
struct stats_sums {
    struct stats_totals totals;
    struct stats_waits waits;
    struct traffic row[STATS_MAX_COLUMNS];
};

/* One thread's counts. When it exits, the next new thread goes on counting in them. */
struct thread_stats {
    struct thread_stats *next;
    bool taken;
    struct stats_totals totals;
    uint64_t waited_ns;
    const char *keys[STATS_ROUTINES]; /* the addresses of the routines' names, in the PE */
    struct stats_routine routines[STATS_ROUTINES];
    struct traffic row[STATS_MAX_COLUMNS];
};

/* Further threads count in private memory, so a failed job's report lacks their counts. */
#define SHARED_STATS_THREADS 128
#define SHARED_STATS_SIZE round_up(sizeof(struct shared_stats), 65536)

/* A PE's counts in memory that it shares with pealrun, which can then write the report of a job
 * that fails. The atomics are relaxed: pealrun reads them once the PEs have ended. */
struct shared_stats {
    atomic_bool counting;
    atomic_bool reported; /* nothing has been counted since PE 0 last tried to write the report */
    atomic_int host;
    atomic_uint n_threads;
    struct thread_stats threads[SHARED_STATS_THREADS];
};

/* Call before stats_start. `shared` may be NULL. */
void stats_use_shared(struct shared_stats *shared);

/* For pealrun: stats_collect on another process's counts, which it does not trust. */
void shared_stats_sum(const struct shared_stats *shared, int columns, struct stats_sums *sums);

/* Set while a job starts, and never cleared. */
extern HIDDEN bool stats_on;

ALWAYS_INLINE bool stats_enabled(void)
{
    return UNLIKELY(stats_on);
}

/* Starts counting. The counts of any earlier job of this process are kept. */
void stats_start(int pe, int n_pes, const int *host_of);

/* `count` operations of `size` bytes each. A negative count cancels operations that this PE counts
 * elsewhere. */
void stats_add(enum stats_kind kind, int pe, size_t size, int64_t count);
void stats_add_batch(enum stats_batch_kind kind, size_t size, size_t capacity);
void stats_waiting(const char *routine, uint64_t ns);

/* For an operation that has passed its checks. */
ALWAYS_INLINE void stats_operation(enum stats_kind kind, int pe, size_t size)
{
    if (stats_enabled())
        stats_add(kind, pe, size, 1);
}

ALWAYS_INLINE void stats_batch(enum stats_batch_kind kind, size_t size, size_t capacity)
{
    if (stats_enabled())
        stats_add_batch(kind, size, capacity);
}

static inline int stats_pes_per_column(int n_pes)
{
    int pes = 1;
    while ((n_pes - 1) / pes >= STATS_MAX_COLUMNS)
        pes *= 2;
    return pes;
}

static inline int stats_columns(int n_pes)
{
    return (n_pes - 1) / stats_pes_per_column(n_pes) + 1;
}

/* Adds every thread's counts to `sums`, and sorts the routines by their time, longest first. Unless
 * `may_block`, it adds nothing if another thread holds the lock. */
void stats_collect(struct stats_sums *sums, bool may_block);

/* Whether pealrun can read the counts. */
bool stats_are_shared(void);

/* Tells pealrun that PE 0 has dealt with the report, so pealrun must not write one. The next
 * stats_start undoes this. */
void stats_note_reported(void);

#endif

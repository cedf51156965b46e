/* The counters behind the report. Each thread has its own, so counting takes no atomic
 * instruction. Unless `tally_on`, nothing here may be called but the inline functions. */
#ifndef PEAL_BASE_STATS_H
#define PEAL_BASE_STATS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/compiler.h"

/* X(id, its name in the report). An operation counts once, on the PE that issues it. */
#define TALLY_KINDS(X)                           \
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
    X(AM_REQUEST, "active message request")      \
    X(AM_REPLY, "active message reply")          \
    X(COLLECTIVE, "collective transfer")

#define TALLY_ID(id, name) TALLY_##id,
enum tally_kind {
    TALLY_KINDS(TALLY_ID) TALLY_KIND_COUNT
};
#undef TALLY_ID

enum tally_place {
    TALLY_SELF,
    TALLY_SAME_HOST,
    TALLY_OTHER_HOST,
    TALLY_PLACES
};

enum tally_batch_kind {
    TALLY_ONE_SIDED_BATCH,
    TALLY_AGGREGATED_BATCH,
    TALLY_BATCH_KINDS
};

/* Size class 0 is 0 bytes; class c is up to 2^(c-1) bytes; the last has no limit. */
#define TALLY_SIZES 23
#define TALLY_FILLS 10 /* tenths of a batch's capacity */
#define TALLY_ROUTINES 24
/* In a larger job, a power of two of consecutive PEs share a column of the traffic map. */
#define TALLY_MOST_COLUMNS 1024

struct traffic {
    uint64_t count, bytes;
};

/* Only sums, so that PEs' totals add word by word. */
struct tally_totals {
    struct traffic operations[TALLY_KIND_COUNT][TALLY_PLACES][TALLY_SIZES];
    struct traffic batches[TALLY_BATCH_KINDS][TALLY_FILLS];
    uint64_t batch_capacity[TALLY_BATCH_KINDS];
};

struct tally_waits {
    uint64_t total_ns;
    unsigned threads; /* that have waited; one that follows another's exit is not counted again */
    struct tally_routine {
        char name[72]; /* empty after the last */
        uint64_t ns;
    } routines[TALLY_ROUTINES];
};

/* One PE's counts. */
struct tally_sums {
    struct tally_totals totals;
    struct tally_waits waits;
    struct traffic row[TALLY_MOST_COLUMNS];
};

/* Set while a job starts, and never cleared. */
extern HIDDEN bool tally_on;

/* Counts go on from any earlier job of this process. */
void tally_start(int pe, int n_pes, const int *host_of);

/* `count` operations of `size` bytes each. A negative count takes back what is counted elsewhere
 * on this PE. */
void tally_add(enum tally_kind kind, int pe, size_t size, int64_t count);
void tally_add_batch(enum tally_batch_kind kind, size_t size, size_t capacity);
void tally_waiting(const char *routine, uint64_t ns);

/* For an operation that has passed its checks. */
ALWAYS_INLINE void tally_operation(enum tally_kind kind, int pe, size_t size)
{
    if (UNLIKELY(tally_on))
        tally_add(kind, pe, size, 1);
}

ALWAYS_INLINE void tally_batch(enum tally_batch_kind kind, size_t size, size_t capacity)
{
    if (UNLIKELY(tally_on))
        tally_add_batch(kind, size, capacity);
}

static inline int tally_pes_per_column(int n_pes)
{
    int pes = 1;
    while ((n_pes - 1) / pes >= TALLY_MOST_COLUMNS)
        pes *= 2;
    return pes;
}

static inline int tally_columns(int n_pes)
{
    return (n_pes - 1) / tally_pes_per_column(n_pes) + 1;
}

/* Adds all threads' counts to these; the routines come longest first. Unless `insist` it takes no
 * lock that another thread holds, and may then add nothing. */
void tally_collect(struct tally_sums *sums, bool insist);

/* Whether pealrun can read the counts. */
bool tally_has_ledger(void);

/* Tells pealrun that the report is no longer its to write, until the next tally_start. */
void tally_settle(void);

#endif

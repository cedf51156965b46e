/* The lists of cases that shmem-suites runs, and what they share. */
#ifndef PEAL_TESTS_SHMEM_SUITES_H
#define PEAL_TESTS_SHMEM_SUITES_H

#include <shmem.h>

#include "harness/job.h"

extern const test_case team_cases[], context_cases[], session_cases[], transfer_cases[],
    atomic_cases[], signal_cases[], wait_cases[], lock_cases[], pointer_cases[], empty_cases[],
    deprecated_cases[], collective_cases[], typed_collective_cases[], reduction_cases[];
extern const test_case context_thread_cases[], session_thread_cases[], wait_thread_cases[],
    lock_thread_cases[], collective_thread_cases[];

/* Collective. SHMEM_TEAM_INVALID on the PEs that are left out. */
shmem_team_t split(shmem_team_t parent, int start, int stride, int size);

shmem_ctx_t new_context(shmem_team_t team, long options);

/* Fails unless the word gets that value while this thread makes no call to the library. */
void await_without_calls(const long *word, long value);

/* One way to reach the next PE of the ring. */
typedef struct route {
    shmem_ctx_t ctx; /* SHMEM_CTX_INVALID for the routines that take none */
    int next;        /* in that context's numbering */
    void *memory;    /* ROUTE_BYTES of symmetric zeroes */
} route;

#define ROUTE_BYTES 1024

/* Calls shmem_NAME or shmem_ctx_NAME, with the next PE as the last argument. */
#define VIA(way, name, ...)                                                   \
    ((way)->ctx == SHMEM_CTX_INVALID ? shmem_##name(__VA_ARGS__, (way)->next) \
                                     : shmem_ctx_##name((way)->ctx, __VA_ARGS__, (way)->next))

void route_quiet(const route *way);

/* Collective: completes what each PE sent. */
void route_deliver(const route *way);

typedef struct route_case {
    const char *name;
    void (*run)(const route *way);
} route_case;

/* Runs each on the heap and on a global, with no context and with each kind of context. */
void run_on_every_route(const route_case *cases, size_t count);

#endif

/* Bounces a count between two PEs, through the library and without it. */
#include "passes.h"

#include "job.h"

#include <sched.h>
#include <shmem.h>

enum {
    SPINS_BEFORE_YIELD = 1 << 12
};

static int partner(const struct route *route)
{
    return route->pe == ORIGIN ? route->target : ORIGIN;
}

static uint64_t bounce_by_puts(const struct route *route, long *ball, long first, long end)
{
    const int other = partner(route);
    const bool serves = route->pe == ORIGIN;
    uint64_t wrong = 0;
    long seen = 0;
    for (long turn = first; turn < end; turn++) {
        if (serves)
            shmem_long_p(ball, turn, other);
        shmem_long_wait_until(ball, SHMEM_CMP_NE, seen);
        seen = __atomic_load_n(ball, __ATOMIC_RELAXED);
        wrong += seen != turn;
        if (!serves)
            shmem_long_p(ball, turn, other);
    }
    return wrong;
}

/* The word is the whole message, so nothing needs ordering. */
static uint64_t bounce_by_stores(const struct route *route, long *ball, long first, long end)
{
    long *far = shmem_ptr(ball, partner(route));
    const bool serves = route->pe == ORIGIN;
    uint64_t wrong = 0;
    long seen = 0;
    for (long turn = first; turn < end; turn++) {
        if (serves)
            __atomic_store_n(far, turn, __ATOMIC_RELAXED);
        long before = seen;
        for (unsigned spins = 0; (seen = __atomic_load_n(ball, __ATOMIC_RELAXED)) == before;
             spins++)
            if (spins > SPINS_BEFORE_YIELD)
                sched_yield(); /* the two may share a core */
        wrong += seen != turn;
        if (!serves)
            __atomic_store_n(far, turn, __ATOMIC_RELAXED);
    }
    return wrong;
}

static struct bench_pass time_bounces(const struct route *route, size_t count, uint64_t serial,
                                      uint64_t (*bounce)(const struct route *, long *, long, long))
{
    long *ball = route->words, first = bench_pattern(serial, 0) + 1;
    struct bench_pass pass = {0};
    *ball = 0;
    shmem_barrier_all();
    uint64_t start = bench_nanoseconds();
    if (route->pe == ORIGIN || route->pe == route->target)
        pass.wrong = bounce(route, ball, first, first + (long)count);
    if (route->pe == ORIGIN)
        pass.nanoseconds = bench_nanoseconds() - start;
    shmem_barrier_all();
    return pass;
}

struct bench_pass ping_pong_pass(const void *argument, size_t count, uint64_t serial)
{
    return time_bounces(argument, count, serial, bounce_by_puts);
}

bool route_shares_memory(const struct route *route)
{
    bool is_end = route->pe == ORIGIN || route->pe == route->target;
    return bench_sum(is_end && !shmem_ptr(route->words, partner(route))) == 0;
}

struct bench_pass round_trip_floor_pass(const void *argument, size_t count, uint64_t serial)
{
    return time_bounces(argument, count, serial, bounce_by_stores);
}

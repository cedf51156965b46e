/* The passes of the latency suite. PE 0 is the origin, the last PE is the target, and any others
 * wait in a barrier. */
#ifndef BENCH_LATENCY_PASSES_H
#define BENCH_LATENCY_PASSES_H

#include "pace.h"

enum {
    ORIGIN = 0,
    MAX_ROUND_TRIPS = 1 << 20,
    SMALL_WORDS = 2048, /* stays in the first-level cache */
    BLOCK_WORDS = (1 << 20) / sizeof(long)
};

enum access {
    ACCESS_PUT,
    ACCESS_GET,
    ACCESS_FETCH_ADD
};

/* The argument of every pass. */
struct route {
    int pe, target;
    enum access access;
    bool computing; /* the target calls no library while the origin is timed */
    long *words;    /* symmetric; BLOCK_WORDS for blocks, otherwise SMALL_WORDS */
    long *flag;     /* symmetric; for a computing target */
    long *local;    /* private; BLOCK_WORDS */
};

/* Blocking 8-byte accesses, at most SMALL_WORDS. Each has a word of its own, so each is checked. */
struct bench_pass word_pass(const void *argument, size_t count, uint64_t serial);

/* Non-blocking transfers of one block and then a quiet. As in ucx_perftest they all move the same
 * block, so the check is of every word that they leave. */
struct bench_pass block_pass(const void *argument, size_t count, uint64_t serial);

/* Round trips of a put that the other PE waits for. */
struct bench_pass ping_pong_pass(const void *argument, size_t count, uint64_t serial);

/* Whether each of the two PEs maps the other's words. Collective. */
bool route_shares_memory(const struct route *route);

/* The round-trip floor, which needs them to. */
struct bench_pass round_trip_floor_pass(const void *argument, size_t count, uint64_t serial);

#endif

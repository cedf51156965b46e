/* Contexts: their teams, and what orders and completes their operations. */
#include "suites.h"

#include <stdlib.h>

static shmem_team_t team_of(shmem_ctx_t ctx)
{
    shmem_team_t team = SHMEM_TEAM_INVALID;
    CHECK_EQUAL(shmem_ctx_get_team(ctx, &team), 0);
    return team;
}

static void many_contexts_with_every_option(void)
{
    static long count;
    shmem_ctx_t all[200];
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        long options = (i & 1 ? SHMEM_CTX_PRIVATE : 0) | (i & 2 ? SHMEM_CTX_SERIALIZED : 0) |
                       (i & 4 ? SHMEM_CTX_NOSTORE : 0);
        CHECK_EQUAL(shmem_ctx_create(options, &all[i]), 0);
        CHECK(team_of(all[i]) == SHMEM_TEAM_WORLD && (i == 0 || all[i] != all[i - 1]));
        if (!(options & SHMEM_CTX_NOSTORE))
            shmem_ctx_long_atomic_inc(all[i], &count, pe_after(me, 1));
        CHECK_EQUAL(shmem_ctx_int_g(all[i], &me, pe_after(me, 1)), pe_after(me, 1));
    }
    for (size_t i = 0; i < COUNT_OF(all); i++)
        shmem_ctx_destroy(all[i]);
    shmem_sync_all();
    CHECK_EQUAL(count, COUNT_OF(all) / 2);
}

static void predefined_handles(void)
{
    shmem_team_t team = SHMEM_TEAM_WORLD;
    CHECK(team_of(SHMEM_CTX_DEFAULT) == SHMEM_TEAM_WORLD);
    CHECK(shmem_ctx_get_team(SHMEM_CTX_INVALID, &team) != 0 && team == SHMEM_TEAM_INVALID);
    shmem_ctx_quiet(SHMEM_CTX_INVALID);
    shmem_ctx_fence(SHMEM_CTX_INVALID);
    shmem_ctx_pe_quiet(SHMEM_CTX_INVALID, &me, 1);
    shmem_ctx_session_start(SHMEM_CTX_INVALID, SHMEM_CTX_SESSION_BATCH, NULL, 0);
    shmem_ctx_session_stop(SHMEM_CTX_INVALID);
    shmem_ctx_destroy(SHMEM_CTX_INVALID);
}

static void team_contexts_use_team_numbers(void)
{
    shmem_team_t teams[] = {SHMEM_TEAM_SHARED,
                            split(SHMEM_TEAM_WORLD, n_pes - 1, -2, (n_pes + 1) / 2)};
    for (size_t i = 0; i < COUNT_OF(teams) && teams[i] != SHMEM_TEAM_INVALID; i++) {
        shmem_ctx_t ctx = new_context(teams[i], 0);
        CHECK(team_of(ctx) == teams[i]);
        for (int rank = 0; rank < shmem_team_n_pes(teams[i]); rank++)
            CHECK_EQUAL(shmem_ctx_int_g(ctx, &me, rank),
                        shmem_team_translate_pe(teams[i], rank, SHMEM_TEAM_WORLD));
        shmem_ctx_destroy(ctx);
    }
    shmem_team_destroy(teams[1]);
}

typedef enum completion {
    QUIET,
    PE_QUIET,
    DESTROY_CONTEXT,
    DESTROY_TEAM,
    BARRIER_THEN_QUIET,
    COMPLETIONS
} completion;

static void complete(completion how, shmem_team_t team, shmem_ctx_t ctx, int next)
{
    if (how == BARRIER_THEN_QUIET)
        shmem_barrier_all();
    if (how == QUIET || how == BARRIER_THEN_QUIET)
        shmem_ctx_quiet(ctx);
    else if (how == PE_QUIET)
        shmem_ctx_pe_quiet(ctx, &next, 1);
    else if (how == DESTROY_CONTEXT)
        shmem_ctx_destroy(ctx);
    else
        shmem_team_destroy(team);
}

/* Among them, a barrier that finds a created context's operations outstanding. */
static void every_way_to_complete(void)
{
    const size_t size = 200 * KIB;
    static long count;
    char *inbox = shmem_malloc(size), *outbox = shmem_malloc(size), *got = zeroed(size, 1);
    int next = n_pes - 1 - pe_after(me, 1);
    for (completion how = 0; how < COMPLETIONS; how++) {
        describe("completion %d", how);
        shmem_team_t team = split(SHMEM_TEAM_WORLD, n_pes - 1, -1, n_pes);
        shmem_ctx_t ctx = new_context(team, 0);
        pattern_fill(outbox, size, how, (size_t)me);
        shmem_sync_all();
        long fetched = -1;
        shmem_ctx_putmem_nbi(ctx, inbox, outbox, size, next);
        shmem_ctx_getmem_nbi(ctx, got, outbox, size, next);
        shmem_ctx_long_atomic_fetch_inc_nbi(ctx, &fetched, &count, next);
        complete(how, team, ctx, next);
        CHECK_EQUAL(fetched, how);
        CHECK(pattern_matches(got, size, how, (size_t)pe_after(me, 1)));
        shmem_sync_all();
        CHECK(pattern_matches(inbox, size, how, (size_t)pe_after(me, -1)));
        if (how != DESTROY_TEAM)
            shmem_team_destroy(team);
    }
    free(got);
    shmem_free(outbox);
    shmem_free(inbox);
}

/* Large and small writes take different paths. The last one wins, whichever it is. */
static void fences_order_writes(const route *way)
{
    long *words = way->memory, block[ROUTE_BYTES / sizeof(long)];
    for (long round = 1; round <= 12; round++) {
        for (size_t i = 0; i < COUNT_OF(block); i++)
            block[i] = round;
        if (round % 3 == 0)
            VIA(way, long_p, words, round);
        else if (round % 3 == 1)
            VIA(way, long_atomic_set, words, round);
        else
            VIA(way, long_put, words, block, COUNT_OF(block));
        if (way->ctx == SHMEM_CTX_INVALID)
            shmem_fence();
        else
            shmem_ctx_fence(way->ctx);
        if (round % 4 == 0) {
            route_quiet(way);
            CHECK_EQUAL(VIA(way, long_g, words), round);
        }
    }
}

static void fences(void)
{
    run_on_every_route(&(route_case){"fences", fences_order_writes}, 1);
}

enum {
    ROUNDS = 20,
    WORDS = 50
};

typedef struct thread_slots {
    long total;
    long words[MAX_THREADS][WORDS];
} thread_slots;

static void use_private_contexts(int thread, void *argument)
{
    thread_slots *slots = argument;
    long *words = slots->words[thread], got[WORDS];
    for (long round = 1; round <= ROUNDS; round++) {
        shmem_ctx_t ctx = new_context(SHMEM_TEAM_WORLD, SHMEM_CTX_PRIVATE);
        for (int i = 0; i < WORDS; i++) {
            shmem_ctx_long_p(ctx, &words[i], round * (thread + i), pe_after(me, 1));
            shmem_ctx_long_atomic_inc(ctx, &slots->total, i % n_pes);
        }
        shmem_ctx_quiet(ctx);
        shmem_ctx_long_get_nbi(ctx, got, words, WORDS, pe_after(me, 1));
        shmem_ctx_destroy(ctx);
        for (int i = 0; i < WORDS; i++)
            CHECK_EQUAL(got[i], round * (thread + i));
    }
}

static void threads_on_private_contexts(void)
{
    thread_slots *slots = shmem_calloc(1, sizeof *slots);
    run_threads(MAX_THREADS, use_private_contexts, slots);
    shmem_sync_all();
    long each = (WORDS - me + n_pes - 1) / n_pes;
    CHECK_EQUAL(slots->total, each * ROUNDS * MAX_THREADS * n_pes);
    shmem_free(slots);
}

static long shared_counts[MAX_THREADS], fetched_counts[MAX_THREADS][WORDS];

static void post_on_shared_context(int thread, void *ctx)
{
    for (int i = 0; i < WORDS; i++)
        shmem_ctx_long_atomic_fetch_inc_nbi(ctx, &fetched_counts[thread][i], &shared_counts[thread],
                                            pe_after(me, 1));
}

static void one_quiet_completes_all_threads(void)
{
    shmem_ctx_t ctx = new_context(SHMEM_TEAM_WORLD, 0);
    run_threads(MAX_THREADS, post_on_shared_context, ctx);
    shmem_ctx_quiet(ctx);
    for (int thread = 0; thread < MAX_THREADS; thread++) {
        uint64_t seen = 0;
        for (int i = 0; i < WORDS; i++)
            seen |= UINT64_C(1) << fetched_counts[thread][i];
        CHECK_EQUAL(seen, (UINT64_C(1) << WORDS) - 1);
    }
    shmem_ctx_destroy(ctx);
}

const test_case context_cases[] = {
    {"many_contexts_with_every_option", many_contexts_with_every_option},
    {"predefined_handles", predefined_handles},
    {"team_contexts_use_team_numbers", team_contexts_use_team_numbers},
    {"every_way_to_complete", every_way_to_complete},
    {"fences", fences},
    {0},
};

const test_case context_thread_cases[] = {
    {"threads_on_private_contexts", threads_on_private_contexts},
    {"one_quiet_completes_all_threads", one_quiet_completes_all_threads},
    {0},
};

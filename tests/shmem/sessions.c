/* Batch sessions hold operations back, but change no program's outcome. */
#include "suites.h"

#include <string.h>

static long zero, lock;
static uint64_t signal_word;

/* X(name, a call after which nothing may be held back on `ctx`) */
#define DRAINING_CALLS(X)                                                                     \
    X(stop, shmem_ctx_session_stop(ctx))                                                      \
    X(quiet, shmem_ctx_quiet(ctx))                                                            \
    X(pe_quiet, shmem_ctx_pe_quiet(ctx, (int[]){pe_after(me, 1)}, 1))                         \
    X(fence, shmem_ctx_fence(ctx))                                                            \
    X(g, shmem_long_g(&zero, me))                                                             \
    X(get, shmem_long_get((long[1]){0}, &zero, 1, me))                                        \
    X(iget, shmem_long_iget((long[1]){0}, &zero, 2, 2, 1, me))                                \
    X(fetch, shmem_long_atomic_fetch(&zero, me))                                              \
    X(fetch_add, shmem_ctx_long_atomic_fetch_add(ctx, &zero, 0, me))                          \
    X(swap, shmem_long_atomic_swap(&zero, 0, me))                                             \
    X(compare_swap, shmem_long_atomic_compare_swap(&zero, 1, 2, me))                          \
    X(signal_fetch, shmem_signal_fetch(&signal_word))                                         \
    X(signal_wait, shmem_signal_wait_until(&signal_word, SHMEM_CMP_EQ, 0))                    \
    X(wait, shmem_long_wait_until(&zero, SHMEM_CMP_EQ, 0))                                    \
    X(wait_all, shmem_long_wait_until_all(&zero, 1, NULL, SHMEM_CMP_EQ, 0))                   \
    X(wait_any, shmem_long_wait_until_any(&zero, 1, NULL, SHMEM_CMP_EQ, 0))                   \
    X(wait_some, shmem_long_wait_until_some(&zero, 1, (size_t[1]){0}, NULL, SHMEM_CMP_EQ, 0)) \
    X(true_test, shmem_long_test(&zero, SHMEM_CMP_EQ, 0))                                     \
    X(false_test, shmem_long_test(&zero, SHMEM_CMP_NE, 0))                                    \
    X(test_all, shmem_long_test_all(&zero, 1, NULL, SHMEM_CMP_EQ, 0))                         \
    X(test_any, shmem_long_test_any(&zero, 1, NULL, SHMEM_CMP_NE, 0))                         \
    X(test_some, shmem_long_test_some(&zero, 1, (size_t[1]){0}, NULL, SHMEM_CMP_EQ, 0))       \
    X(locking, (shmem_set_lock(&lock), shmem_clear_lock(&lock)))                              \
    X(barrier, shmem_barrier_all())

#define DEFINE_DRAIN(name, call)                 \
    static void drain_by_##name(shmem_ctx_t ctx) \
    {                                            \
        (void)ctx;                               \
        (void)call;                              \
    }
DRAINING_CALLS(DEFINE_DRAIN)

#define DRAIN_ROW(name, call) {#name, drain_by_##name},
static const struct {
    const char *name;
    void (*drain)(shmem_ctx_t ctx);
} drains[] = {DRAINING_CALLS(DRAIN_ROW)};

static void start_batch(shmem_ctx_t ctx)
{
    shmem_ctx_session_start(ctx, SHMEM_CTX_SESSION_BATCH, NULL, 0);
}

static void check_drains(shmem_ctx_t ctx)
{
    long *words = shmem_calloc(2, sizeof *words);
    for (size_t i = 0; i < COUNT_OF(drains); i++) {
        describe("draining by %s", drains[i].name);
        start_batch(ctx);
        shmem_ctx_long_p(ctx, &words[0], (long)i + 1, pe_after(me, 1));
        shmem_ctx_long_atomic_inc(ctx, &words[1], pe_after(me, 1));
        drains[i].drain(ctx);
        await_without_calls(&words[0], (long)i + 1);
        await_without_calls(&words[1], (long)i + 1);
        shmem_ctx_session_stop(ctx);
        shmem_sync_all();
    }
    shmem_free(words);
}

static void every_draining_call(void)
{
    shmem_ctx_t ctx = new_context(SHMEM_TEAM_WORLD, SHMEM_CTX_PRIVATE);
    check_drains(SHMEM_CTX_DEFAULT);
    check_drains(ctx);
    shmem_ctx_destroy(ctx);
}

static void nothing_is_held_outside_a_batch(void)
{
    static long words[4];
    int next = pe_after(me, 1);
    shmem_ctx_t ctx = new_context(SHMEM_TEAM_WORLD, 0);
    shmem_ctx_session_stop(ctx);
    shmem_ctx_session_start(ctx, 0, NULL, 0);
    shmem_ctx_long_atomic_inc(ctx, &words[0], next);
    await_without_calls(&words[0], 1);

    /* Starts do not nest. */
    start_batch(ctx);
    shmem_ctx_session_start(ctx, SHMEM_CTX_SESSION_BATCH, &(shmem_ctx_session_config_t){1},
                            SHMEM_CTX_SESSION_TOTAL_OPS);
    shmem_ctx_session_stop(ctx);
    shmem_ctx_long_atomic_inc(ctx, &words[1], next);
    await_without_calls(&words[1], 1);

    start_batch(ctx);
    shmem_long_atomic_inc(&words[2], next);
    await_without_calls(&words[2], 1);

    shmem_ctx_long_atomic_inc(ctx, &words[3], next);
    shmem_ctx_destroy(ctx);
    await_without_calls(&words[3], 1);
}

static void a_free_completes_a_batch(void)
{
    long *word = shmem_malloc(sizeof *word);
    start_batch(SHMEM_CTX_DEFAULT);
    shmem_long_p(word, 1, pe_after(me, 1));
    shmem_free(word);
    word = shmem_calloc(1, sizeof *word);
    shmem_ctx_session_stop(SHMEM_CTX_DEFAULT);
    shmem_barrier_all();
    CHECK_EQUAL(*word, 0);
    shmem_free(word);
}

enum {
    WORDS = 61,
    OPERATIONS = 5000
};

typedef struct tables {
    uint64_t sums[WORDS];
    uint32_t parities[WORDS];
} tables;

static tables updated;

static uint64_t operation(int pe, int thread, int i)
{
    return random_at((uint64_t)pe * MAX_THREADS + thread, (uint64_t)i);
}

/* Now and then a thread stops the session under the others, or drains it. */
static void update(int thread, void *shared)
{
    shmem_ctx_t ctx = shared ? shared : new_context(SHMEM_TEAM_WORLD, SHMEM_CTX_PRIVATE);
    start_batch(ctx);
    for (int i = 0; i < OPERATIONS; i++) {
        uint64_t bits = operation(me, thread, i);
        int pe = (int)((bits >> 32) % n_pes);
        if (bits % 2)
            shmem_ctx_uint64_atomic_add(ctx, &updated.sums[bits % WORDS], bits, pe);
        else
            shmem_ctx_uint32_atomic_xor(ctx, &updated.parities[bits % WORDS], (uint32_t)bits, pe);
        if (bits % 307 == 0)
            shmem_ctx_session_stop(ctx);
        if (bits % 307 == 1)
            shmem_long_test(&zero, SHMEM_CMP_EQ, 1);
        if (bits % 31 == 2)
            start_batch(ctx);
    }
    if (!shared)
        shmem_ctx_destroy(ctx);
}

static void check_updates(int threads, shmem_ctx_t shared)
{
    memset(&updated, 0, sizeof updated);
    shmem_barrier_all();
    run_threads(threads, update, shared);
    shmem_barrier_all();
    shmem_ctx_session_stop(SHMEM_CTX_DEFAULT);
    tables expected = {0};
    for (int source = 0; source < n_pes * threads; source++) {
        for (int i = 0; i < OPERATIONS; i++) {
            uint64_t bits = operation(source / threads, source % threads, i);
            if ((int)((bits >> 32) % n_pes) != me)
                continue;
            expected.sums[bits % WORDS] += bits % 2 ? bits : 0;
            expected.parities[bits % WORDS] ^= bits % 2 ? 0 : (uint32_t)bits;
        }
    }
    for (int i = 0; i < WORDS; i++) {
        CHECK_EQUAL(updated.sums[i], expected.sums[i]);
        CHECK_EQUAL(updated.parities[i], expected.parities[i]);
    }
}

static void batched_updates(void)
{
    check_updates(1, SHMEM_CTX_DEFAULT);
    check_updates(1, NULL);
}

static void batched_updates_from_threads(void)
{
    check_updates(MAX_THREADS, SHMEM_CTX_DEFAULT);
    check_updates(MAX_THREADS, NULL);
}

const test_case session_cases[] = {
    {"every_draining_call", every_draining_call},
    {"nothing_is_held_outside_a_batch", nothing_is_held_outside_a_batch},
    {"a_free_completes_a_batch", a_free_completes_a_batch},
    {"batched_updates", batched_updates},
    {0},
};

const test_case session_thread_cases[] = {
    {"batched_updates_from_threads", batched_updates_from_threads},
    {0},
};

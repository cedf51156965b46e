/* Every get, fetch and test delivers what an OpenSHMEM batch session holds. Each PE holds an update
 * of its own word, so it can see at once whether a call has delivered it. */
#include "gasnet/client.h"

#include <gasnet_ratomic.h>
#include <habu.h>
#include <shmem.h>

#define WORDS 4096 /* enough for a large transfer, and for a bulk call to sort */

static int64_t *words, *results, local[WORDS], one = 1;
static uint64_t indices[WORDS];
static peal_key heap_key, private_key;
static peal_array array, result_array;
static habu_mem_t memory, result_memory;
static gex_AD_t domain;
static peal_request *request;
static long lock;
static bool locked;
static const peal_async posted = {.size = sizeof posted};

static peal_place source_on(int pe)
{
    return peal_at(array, pe, 0);
}

static peal_place result(void)
{
    return peal_at(result_array, me, 0);
}

#define ITS_SEGMENT segments[pe != me]
static char *segments[2];

/* X(name, a call that concerns `pe`) */
#define CALLS(X)                                                                              \
    X(get, CHECK_OK(peal_get(pe, local, words, 8)))                                           \
    X(large_get, CHECK_OK(peal_get(pe, local, words, sizeof local)))                          \
    X(atomic, CHECK_OK(peal_atomic(pe, words, PEAL_INT64, PEAL_ADD, &one, local)))            \
    X(region_get, CHECK_OK(peal_region_get(&heap_key, 0, local, 8, NULL)))                    \
    X(posted_region_get, CHECK_OK(peal_region_get(&heap_key, 0, local, 8, &posted)))          \
    X(private_region_get, CHECK_OK(peal_region_get(&private_key, 0, local, 8, &posted)))      \
    X(region_atomic,                                                                          \
      CHECK_OK(peal_region_atomic(&heap_key, 0, PEAL_INT64, PEAL_ADD, &one, local, &posted))) \
    X(request_test, CHECK_OK(peal_request_test(&request)))                                    \
    X(request_wait, CHECK_OK(peal_request_wait(&request)))                                    \
    X(progress, CHECK_OK(peal_progress()))                                                    \
    X(flush, CHECK_OK(peal_flush(pe)))                                                        \
    X(fetch, CHECK_OK(peal_fetch(0, source_on(pe), PEAL_ADD, &one, result())))                \
    X(fetch_many, CHECK_OK(peal_fetch_many(0, array, indices, 2, PEAL_GET, NULL, result())))  \
    X(gather, CHECK_OK(peal_gather(0, array, indices, WORDS, results)))                       \
    X(get_block, CHECK_OK(peal_get_block(0, source_on(pe), 4, result())))                     \
    X(context_poll, CHECK(peal_context_poll(0) >= 0))                                         \
    X(habu_fop, habu_fop(result_memory, 0, me, memory, 0, pe, HABU_GET, NULL, 0))             \
    X(habu_getv, habu_getv(result_memory, 0, me, memory, 0, pe, 4, 0))                        \
    X(habu_poll, habu_poll(0))                                                                \
    X(shmem_g, shmem_int64_g(words, pe))                                                      \
    X(shmem_get_nbi, shmem_int64_get_nbi(local, words, 3, pe))                                \
    X(shmem_large_get_nbi, shmem_int64_get_nbi(local, words, WORDS, pe))                      \
    X(shmem_iget, shmem_int64_iget(local, words, 2, 2, 3, pe))                                \
    X(shmem_ibget, shmem_int64_ibget(local, words, 4, 4, 2, 3, pe))                           \
    X(shmem_fetch_nbi, shmem_int64_atomic_fetch_nbi(local, words, pe))                        \
    X(shmem_signal_fetch, shmem_signal_fetch((uint64_t *)results))                            \
    X(shmem_test, CHECK(shmem_int64_test(words, SHMEM_CMP_GE, 0)))                            \
    X(shmem_test_lock, if (!shmem_test_lock(&lock)) locked = true)                            \
    X(gex_get, gex_RMA_GetBlocking(world, local, pe, ITS_SEGMENT, 8, 0))                      \
    X(gex_get_value, gex_RMA_GetBlockingVal(world, pe, ITS_SEGMENT, 8, 0))                    \
    X(gex_get_nbi, gex_RMA_GetNBI(world, local, pe, ITS_SEGMENT, 8, 0))                       \
    X(gex_large_get_nbi, gex_RMA_GetNBI(world, local, pe, ITS_SEGMENT, sizeof local, 0))      \
    X(gex_fetch, gex_AD_OpNBI_I64(domain, local, pe, ITS_SEGMENT, GEX_OP_FADD, 1, 0, 0))      \
    X(gex_event_test, CHECK_EQUAL(gex_Event_Test(GEX_EVENT_INVALID), GASNET_OK))              \
    X(gex_event_test_all, CHECK_EQUAL(gex_Event_TestAll(NULL, 0, 0), GASNET_OK))              \
    X(gex_nbi_test, CHECK_EQUAL(gex_NBI_Test(GEX_EC_ALL, 0), GASNET_OK))                      \
    X(gex_event_wait, gex_Event_Wait(GEX_EVENT_INVALID))                                      \
    X(gex_event_wait_all, gex_Event_WaitAll(NULL, 0, 0))                                      \
    X(gex_nbi_wait, gex_NBI_Wait(GEX_EC_ALL, 0))                                              \
    X(gex_poll, gasnet_AMPoll())

#define DEFINE(name, call)          \
    static void call_##name(int pe) \
    {                               \
        (void)pe;                   \
        call;                       \
    }
CALLS(DEFINE)

#define ROW(name, call) {#name, call_##name},
static const struct {
    const char *name;
    void (*run)(int pe);
} calls[] = {CALLS(ROW)};

/* Twice, since an aggregated call takes a shorter path once it has opened a run. */
static void check_delivery(void (*call)(int pe), int pe)
{
    static long held;
    shmem_ctx_session_start(SHMEM_CTX_DEFAULT, SHMEM_CTX_SESSION_BATCH, NULL, 0);
    for (int round = 0; round < 2; round++) {
        if (!request)
            CHECK_OK(peal_region_put(&heap_key, 0, NULL, 0,
                                     &(peal_async){.size = sizeof posted, .request = &request}));
        shmem_long_atomic_add(&held, 0, me); /* the first write after polling may not be held */
        long before = __atomic_load_n(&held, __ATOMIC_RELAXED);
        shmem_long_atomic_inc(&held, me);
        CHECK_EQUAL(__atomic_load_n(&held, __ATOMIC_RELAXED), before);
        call(pe);
        CHECK_EQUAL(__atomic_load_n(&held, __ATOMIC_RELAXED), before + 1);
        gex_NBI_Wait(GEX_EC_ALL, 0);
        shmem_quiet();
    }
    if (locked)
        shmem_clear_lock(&lock);
    locked = false;
    shmem_ctx_session_stop(SHMEM_CTX_DEFAULT);
}

static void set_up(void)
{
    words = symmetric(sizeof local);
    results = symmetric(sizeof local);
    peal_array_options options = {.size = sizeof options, .type = PEAL_INT64};
    CHECK_OK(peal_array_register(words, WORDS, &options, &array));
    CHECK_OK(peal_array_register(results, WORDS, &options, &result_array));
    habu_init(1);
    memory = habu_register_memory(words, sizeof *words, WORDS);
    result_memory = habu_register_memory(results, sizeof *results, WORDS);
    gex_AD_Create(&domain, world, GEX_DT_I64, GEX_OP_FADD, 0);
    segments[0] = segment_of(me);
    segments[1] = segment_of(next_pe);
}

int main(void)
{
    shmem_init();
    start_client();
    describe("a poll before any array is registered");
    peal_key *keys = symmetric(2 * sizeof *keys);
    int64_t private_word = 0;
    CHECK_OK(peal_region_register(symmetric(sizeof(int64_t)), sizeof(int64_t), &keys[0]));
    CHECK_OK(peal_region_register(&private_word, sizeof private_word, &keys[1]));
    heap_key = keys[0];
    check_delivery(call_context_poll, me);

    set_up();
    for (int step = 0; step < 2; step++) {
        int pe = pe_after(me, step);
        shmem_getmem(&heap_key, &keys[0], sizeof heap_key, pe);
        shmem_getmem(&private_key, &keys[1], sizeof private_key, pe);
        for (size_t i = 0; i < COUNT_OF(calls); i++) {
            describe("%s, on PE %d", calls[i].name, pe);
            check_delivery(calls[i].run, pe);
            shmem_barrier_all();
        }
    }
    CHECK_OK(peal_request_wait(&request));
    shmem_finalize();
    return 0;
}

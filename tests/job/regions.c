/* Regions: copies and atomics, in every kind of memory and every manner of completion. */
#include "keys.h"
#include "model.h"
#include "suites.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* The put's source is spoiled as soon as the call returns. */
static void copy_both_ways(const region *area, int pe, size_t offset, size_t size, manner how,
                           uint64_t stream)
{
    ticket done;
    char *local = zeroed(size + 2, 1);
    pattern_fill(local, size, stream, 0);
    CHECK_OK(peal_region_put(&area->keys[pe], offset, local, size, ticket_begin(&done, how)));
    memset(local, 0, size);
    CHECK_OK(ticket_end(&done, pe));

    CHECK_OK(peal_region_get(&area->keys[pe], offset, local + 1, size, ticket_begin(&done, how)));
    if (how != MANNER_PLAIN)
        CHECK_OK(ticket_end(&done, pe));
    CHECK(pattern_matches(local + 1, size, stream, 0) && !local[0] && !local[size + 1]);
    free(local);
}

static void copies(void)
{
    static const size_t sizes[] = {0, 1, 2, 4, 7, 8, 9, 100, 12289, 16352, 16385, 70001, 3 * MIB};
    for (home where = 0; where < HOME_COUNT; where++) {
        region area = region_open(where, LARGEST_REGION);
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            size_t size = sizes[i], offset = i % 2 ? area.size - size : i;
            int steps = i % 4 == 3 ? 0 : 1;
            uint64_t stream = 0;
            for (manner how = 0; how < MANNER_COUNT; how++) {
                if (size > MIB && how != (manner)where + 1)
                    continue;
                describe("home %d, %zu bytes, manner %d", where, size, how);
                stream = i * MANNER_COUNT + how;
                copy_both_ways(&area, pe_after(me, steps), offset, size, how, stream + me);
            }
            CHECK_OK(peal_barrier());
            CHECK(pattern_matches(area.memory + offset, size, stream + pe_after(me, -steps), 0));
            memset(area.memory + offset, 0, size);
            CHECK(all_zero(area.memory, area.size));
            CHECK_OK(peal_barrier());
        }
        region_close(&area);
    }
}

static void empty_region(void)
{
    peal_key key, keys[MAX_PES];
    char byte = 1;
    CHECK_OK(peal_region_register(NULL, 0, &key));
    keys_exchange(key, keys);
    const peal_key *next = &keys[pe_after(me, 1)];
    CHECK_OK(peal_region_put(next, 0, NULL, 0, NULL));
    CHECK_OK(peal_region_get(next, 0, &byte, 0, NULL));
    CHECK_EQUAL(peal_region_put(next, 0, &byte, 1, NULL), PEAL_ERR_RANGE);
    CHECK_OK(peal_flush_all());
    CHECK_OK(peal_barrier());
    CHECK_OK(peal_region_unregister(&key));
}

typedef struct atomics {
    trial test;
    const region *area;
    char *fetched;
    int threads;
} atomics;

/* All are in flight at once, and the manners take turns. */
static void issue_atomics(int thread, void *argument)
{
    const atomics *run = argument;
    const trial *test = &run->test;
    size_t size = type_size(test->type);
    ticket *tickets = zeroed(test->count, sizeof *tickets);
    for (size_t i = thread; i < test->count; i += run->threads) {
        operation next = trial_operation(test, me, i);
        manner how = (i / run->threads + 1) % MANNER_COUNT;
        if (how == MANNER_PLAIN && i > 100)
            how = MANNER_POSTED;
        CHECK_OK(peal_region_atomic(
            &run->area->keys[next.target.pe], run->area->aligned + next.target.index * size,
            test->type, test->op, operand_size(test->type, test->op) ? next.operand : NULL,
            test->fetching ? run->fetched + i * size : NULL, ticket_begin(&tickets[i], how)));
    }
    for (size_t i = test->count; i-- > 0;)
        if (i % run->threads == (size_t)thread)
            CHECK_OK(ticket_end(&tickets[i], trial_operation(test, me, i).target.pe));
    free(tickets);
}

static void try_atomics(atomics run)
{
    describe("home %d, type %d, op %d, fetching %d", run.area->where, run.test.type, run.test.op,
             run.test.fetching);
    char *elements = run.area->memory + run.area->aligned;
    trial_prepare(&run.test, elements);
    CHECK_OK(peal_barrier());
    run_threads(run.threads, issue_atomics, &run);
    CHECK_OK(peal_barrier());
    trial_verify(&run.test, elements, run.fetched, 0);
}

/* Each kind runs twice: on symmetric memory, and on memory that only its owner can reach. */
static void every_atomic(void)
{
    region areas[HOME_COUNT];
    for (home where = 0; where < HOME_COUNT; where++)
        areas[where] = region_open(where, 32);
    atomics run = {.test = {.where = layout_make(SHAPE_EVEN, 3, PEAL_BLOCK), .count = 18},
                   .threads = 1};
    trial *test = &run.test;
    run.fetched = symmetric(test->count * sizeof(uint64_t));
    for (test->type = PEAL_INT32; test->type <= PEAL_FLOAT; test->type++)
        for (test->op = PEAL_PUT; test->op <= PEAL_COMPARE_SWAP; test->op++)
            for (int form = 0; form < 4 && type_takes(test->type, test->op); form++) {
                test->fetching = form / 2;
                test->seed++;
                uint64_t pick = random_at(1, test->seed);
                run.area = &areas[form % 2 ? HOME_MALLOC + pick % 3 : pick % 2];
                if (test->fetching || test->op != PEAL_GET)
                    try_atomics(run);
            }
    CHECK_OK(peal_free(run.fetched));
    for (home where = 0; where < HOME_COUNT; where++)
        region_close(&areas[where]);
}

/* The owner, its local PEs and the other hosts each reach the word in their own way. */
static void contend_for_one_word(int threads)
{
    static const struct {
        peal_type type;
        peal_op op;
    } kinds[] = {{PEAL_INT64, PEAL_ADD},  {PEAL_UINT32, PEAL_ADD}, {PEAL_INT32, PEAL_MIN},
                 {PEAL_UINT64, PEAL_MAX}, {PEAL_DOUBLE, PEAL_ADD}, {PEAL_FLOAT, PEAL_ADD},
                 {PEAL_DOUBLE, PEAL_MIN}, {PEAL_INT64, PEAL_SWAP}};
    region areas[] = {region_open(HOME_HEAP, 8), region_open(HOME_MALLOC, 8)};
    atomics run = {.test = {.where = layout_make(SHAPE_ONE_WORD, 1, PEAL_BLOCK), .count = 2000},
                   .threads = threads};
    run.fetched = symmetric(run.test.count * sizeof(uint64_t));
    for (size_t i = 0; i < 4 * COUNT_OF(kinds); i++) {
        run.test.type = kinds[i / 4].type;
        run.test.op = kinds[i / 4].op;
        run.test.fetching = i / 2 % 2;
        run.test.seed = i;
        run.area = &areas[i % 2];
        try_atomics(run);
    }
    CHECK_OK(peal_free(run.fetched));
    region_close(&areas[0]);
    region_close(&areas[1]);
}

static void one_word(void)
{
    contend_for_one_word(1);
}

static void one_word_from_threads(void)
{
    contend_for_one_word(3);
}

/* The owner adds without a pause for as long as the others' additions keep arriving. */
static void owner_races_the_others(void)
{
    const int64_t count = 50000;
    const double one = 1;
    for (home where = HOME_HEAP; where <= HOME_MALLOC; where += HOME_MALLOC) {
        region area = region_open(where, 24);
        const peal_key *key = &area.keys[0];
        _Atomic int64_t *finished = (_Atomic int64_t *)area.memory + 2;
        int64_t added = 0;
        for (; added < count || (me == 0 && *finished < n_pes - 1); added++) {
            CHECK_OK(peal_region_atomic(key, 0, PEAL_INT64, PEAL_INC, NULL, NULL, NULL));
            CHECK_OK(peal_region_atomic(key, 8, PEAL_DOUBLE, PEAL_ADD, &one, NULL, NULL));
        }
        CHECK_OK(peal_flush(0));
        CHECK_OK(peal_region_atomic(key, 16, PEAL_INT64, PEAL_INC, NULL, NULL, NULL));
        int64_t total = sum_over_pes(added);
        CHECK_EQUAL(((int64_t *)area.memory)[0], me == 0 ? total : 0);
        CHECK_EQUAL(((double *)area.memory)[1], me == 0 ? total : 0);
        region_close(&area);
    }
}

static struct {
    const peal_key *key;
    pthread_t thread;
    int64_t old, links;
    bool inside;
} chain;

enum {
    LINKS = 200
};

static void extend_chain(peal_status status, void *user)
{
    const peal_async async = {.size = sizeof async, .callback = extend_chain, .user = user};
    CHECK_OK(status);
    CHECK(user == &chain && pthread_equal(pthread_self(), chain.thread) && !chain.inside);
    chain.inside = true;
    CHECK_EQUAL(chain.old, chain.links - 1);
    if (chain.links % 50 == 1) {
        int64_t now = -1;
        CHECK_OK(peal_region_get(chain.key, 0, &now, sizeof now, NULL));
        CHECK_EQUAL(now, chain.links);
    }
    if (chain.links++ < LINKS)
        CHECK_OK(peal_region_atomic(chain.key, 0, PEAL_INT64, PEAL_INC, NULL, &chain.old, &async));
    if (chain.links % 3 == 0)
        CHECK_OK(peal_flush_all());
    chain.inside = false;
}

static void callbacks_issue_operations(void)
{
    for (home where = HOME_HEAP; where <= HOME_MALLOC; where += HOME_MALLOC) {
        region area = region_open(where, 8);
        chain.key = &area.keys[pe_after(me, 1)];
        chain.thread = pthread_self();
        chain.links = 0;
        chain.old = -1;
        extend_chain(PEAL_OK, &chain);

        /* Long enough for the answer to reach the progress thread, which must leave it be. */
        sleep_microseconds(20000);
        CHECK_EQUAL(chain.links, 1);
        while (chain.links <= LINKS)
            CHECK_OK(peal_flush_all());
        CHECK_OK(peal_barrier());
        CHECK_EQUAL(*(int64_t *)area.memory, LINKS);
        region_close(&area);
    }
}

static void count_callback(peal_status status, void *user)
{
    CHECK_OK(status);
    ++*(int *)user;
}

static void flush_completes_and_calls_back(void)
{
    enum {
        WORDS = 3000
    };
    region area = region_open(HOME_MMAP, WORDS * sizeof(uint64_t));
    pattern_fill(area.memory, area.size, me, 0);
    CHECK_OK(peal_barrier());
    for (int all = 0; all < 2; all++) {
        char *got = zeroed(n_pes, area.size);
        int called[MAX_PES] = {0};
        for (size_t i = 0; i < (size_t)n_pes * WORDS; i++) {
            size_t pe = i % n_pes, word = i / n_pes * 7 % WORDS;
            peal_async async = {sizeof async, NULL, word % 2 ? count_callback : NULL, &called[pe]};
            CHECK_OK(peal_region_get(&area.keys[pe], word * 8, got + pe * area.size + word * 8, 8,
                                     &async));
        }
        if (all)
            CHECK_OK(peal_flush_all());
        for (int pe = 0; pe < n_pes; pe++) {
            if (!all)
                CHECK_OK(peal_flush(pe));
            CHECK(pattern_matches(got + pe * area.size, area.size, pe, 0));
            CHECK_EQUAL(called[pe], WORDS / 2);
        }
        free(got);
    }
    region_close(&area);
}

/* Each thread also registers and releases memory while the others' accesses are served. */
static void copy_in_a_thread(int thread, void *argument)
{
    const region *area = argument;
    size_t share = area->size / MAX_THREADS;
    for (uint64_t i = 0; i < 30; i++) {
        int64_t word = 0;
        peal_key key;
        CHECK_OK(peal_region_register(&word, sizeof word, &key));
        copy_both_ways(area, pe_after(me, 1), thread * share,
                       random_at(thread, i) % (i % 2 ? 64 : share), i % MANNER_COUNT,
                       i * MAX_THREADS + thread);
        CHECK_OK(peal_region_atomic(&key, 0, PEAL_INT64, PEAL_INC, NULL, NULL, NULL));
        CHECK_OK(peal_flush(me));
        CHECK_OK(peal_region_unregister(&key));
        CHECK_EQUAL(word, 1);
    }
}

static void copies_from_threads(void)
{
    region area = region_open(HOME_ODD, 256 * KIB);
    run_threads(MAX_THREADS, copy_in_a_thread, &area);
    region_close(&area);
}

const test_case region_cases[] = {
    {"copies", copies},
    {"empty_region", empty_region},
    {"every_atomic", every_atomic},
    {"one_word", one_word},
    {"owner_races_the_others", owner_races_the_others},
    {"callbacks_issue_operations", callbacks_issue_operations},
    {"flush_completes_and_calls_back", flush_completes_and_calls_back},
    {0},
};

const test_case region_thread_cases[] = {
    {"one_word_from_threads", one_word_from_threads},
    {"copies_from_threads", copies_from_threads},
    {0},
};

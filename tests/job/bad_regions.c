/* Every way in which an access to a region fails. None may write, at either end. */
#include "keys.h"
#include "suites.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define LARGE (100 * KIB)

typedef enum kind {
    KIND_PUT,
    KIND_GET,
    KIND_ADD,
    KIND_FETCH_ADD,
    KIND_COUNT
} kind;

static const int64_t one = 1;
static char ones[LARGE], fetched[LARGE];

static peal_status attempt(kind what, const peal_key *key, size_t offset, size_t size,
                           const peal_async *async)
{
    if (what == KIND_PUT)
        return peal_region_put(key, offset, ones, size, async);
    if (what == KIND_GET)
        return peal_region_get(key, offset, fetched, size, async);
    return peal_region_atomic(key, offset, size == 4 ? PEAL_UINT32 : PEAL_INT64, PEAL_ADD, &one,
                              what == KIND_FETCH_ADD ? fetched : NULL, async);
}

static region open_filled(home where, size_t size)
{
    region area = region_open(where, size);
    memset(ones, 1, sizeof ones);
    pattern_fill(area.memory, size, me, 0);
    CHECK_OK(peal_barrier());
    return area;
}

static void close_unchanged(region *area)
{
    CHECK_OK(peal_flush_all());
    CHECK_OK(peal_barrier());
    CHECK(pattern_matches(area->memory, area->size, me, 0) && all_zero(fetched, sizeof fetched));
    region_close(area);
}

static void check_refused(kind first, const peal_key *key, size_t offset, size_t size,
                          peal_status expected)
{
    for (kind what = first; what < (size == 4 || size == 8 ? KIND_COUNT : KIND_ADD); what++)
        for (manner how = 0; how < MANNER_COUNT; how++) {
            ticket done;
            describe("kind %d, manner %d, %zu bytes at %zu", what, how, size, offset);
            CHECK_EQUAL(attempt(what, key, offset, size, ticket_begin(&done, how)), expected);
            CHECK_OK(peal_flush_all());
            CHECK(!done.request && !done.callbacks);
        }
}

static void unaligned_or_out_of_range(void)
{
    for (home where = 0; where < HOME_COUNT; where++) {
        region area = open_filled(where, 62);
        for (const peal_key *key = area.keys; key < area.keys + n_pes; key++) {
            for (size_t past = 1; past < 8; past++) {
                check_refused(KIND_ADD, key, area.aligned + past, 8, PEAL_ERR_ALIGNMENT);
                if (past != 4)
                    check_refused(KIND_ADD, key, area.aligned + past, 4, PEAL_ERR_ALIGNMENT);
            }
            if (area.aligned)
                check_refused(KIND_ADD, key, 0, 8, PEAL_ERR_ALIGNMENT);
            check_refused(KIND_PUT, key, area.aligned + 56, 8, PEAL_ERR_RANGE);
            check_refused(KIND_PUT, key, area.aligned + 60, 4, PEAL_ERR_RANGE);
            check_refused(KIND_PUT, key, area.aligned - 8, 8, PEAL_ERR_RANGE);
            check_refused(KIND_PUT, key, area.size, 1, PEAL_ERR_RANGE);
            check_refused(KIND_PUT, key, area.size + 1, 0, PEAL_ERR_RANGE);
            check_refused(KIND_PUT, key, 0, area.size + 1, PEAL_ERR_RANGE);
            check_refused(KIND_PUT, key, 2, SIZE_MAX, PEAL_ERR_RANGE);
        }
        close_unchanged(&area);
    }
}

static void damaged_keys(void)
{
    for (home where = HOME_HEAP; where <= HOME_MALLOC; where += HOME_MALLOC) {
        region area = open_filled(where, 64);
        for (size_t bit = 0; bit < 8 * sizeof(peal_key); bit++) {
            peal_key key = area.keys[pe_after(me, (int)bit % 2)];
            key.opaque[bit / 64] ^= UINT64_C(1) << bit % 64;
            check_refused(KIND_PUT, &key, 0, 8, PEAL_ERR_HANDLE);
            CHECK_EQUAL(peal_region_unregister(&key), PEAL_ERR_HANDLE);
        }
        check_refused(KIND_PUT, &(peal_key){{0}}, 0, 8, PEAL_ERR_HANDLE);
        check_refused(KIND_PUT, &(peal_key){{0}}, 0, 0, PEAL_ERR_HANDLE);
        check_refused(KIND_PUT, NULL, 0, 8, PEAL_ERR_ARGUMENT);
        close_unchanged(&area);
    }
}

static void bad_arguments(void)
{
    region area = open_filled(HOME_MALLOC, 64);
    const peal_key *key = &area.keys[pe_after(me, 1)];
    peal_key unused;
    peal_request *none = NULL;
    const peal_status statuses[] = {
        peal_region_put(key, 0, NULL, 8, NULL),
        peal_region_get(key, 0, NULL, 8, NULL),
        peal_region_put(key, 0, ones, 8, &(peal_async){0}),
        peal_region_atomic(key, 0, PEAL_INT64, PEAL_ADD, NULL, fetched, NULL),
        peal_region_atomic(key, 0, PEAL_INT64, PEAL_GET, NULL, NULL, NULL),
        peal_region_atomic(key, 0, PEAL_DOUBLE, PEAL_XOR, ones, fetched, NULL),
        peal_region_atomic(key, 0, PEAL_BYTES, PEAL_PUT, ones, fetched, NULL),
        peal_region_atomic(key, 0, (peal_type)7, PEAL_ADD, ones, fetched, NULL),
        peal_region_atomic(key, 0, PEAL_INT64, (peal_op)11, ones, fetched, NULL),
        peal_region_register(NULL, 8, &unused),
        peal_region_register(ones, 8, NULL),
        peal_region_unregister(NULL),
        peal_request_test(NULL),
        peal_request_test(&none),
        peal_request_wait(NULL),
        peal_request_wait(&none),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++) {
        describe("bad argument %zu", i);
        CHECK_EQUAL(statuses[i], PEAL_ERR_ARGUMENT);
    }
    CHECK_EQUAL(peal_region_register(ones, SIZE_MAX, &unused), PEAL_ERR_OVERFLOW);
    if (n_pes > 1)
        CHECK_EQUAL(peal_region_unregister(key), PEAL_ERR_HANDLE);
    close_unchanged(&area);
}

static void running_out_of_regions(void)
{
    enum {
        LIMIT = 65534
    };
    peal_key *keys = zeroed(LIMIT + 1, sizeof *keys), last[MAX_PES];
    int64_t *words = zeroed(LIMIT, sizeof *words);
    for (size_t i = 0; i < LIMIT; i++)
        CHECK_OK(peal_region_register(&words[i], sizeof *words, &keys[i]));
    CHECK_EQUAL(peal_region_register(words, 8, &keys[LIMIT]), PEAL_ERR_LIMIT);
    keys_exchange(keys[LIMIT - 1], last);
    CHECK_OK(attempt(KIND_ADD, &last[pe_after(me, 1)], 0, 8, NULL));
    CHECK_OK(peal_barrier());
    CHECK(words[LIMIT - 1] == 1 && all_zero(words, (LIMIT - 1) * sizeof *words));
    for (size_t i = 0; i < LIMIT; i++)
        CHECK_OK(peal_region_unregister(&keys[i]));
    free(words);
    free(keys);
}

/* The failure is reported exactly once, by whatever completes the access. */
static void check_gone(const region *area, int pe, kind what, size_t size, manner how)
{
    ticket done;
    describe("home %d, PE %d, kind %d, %zu bytes, manner %d", area->where, pe, what, size, how);
    peal_status status =
        attempt(what, &area->keys[pe], area->aligned, size, ticket_begin(&done, how));
    if (how != MANNER_PLAIN || what == KIND_PUT || what == KIND_ADD) {
        CHECK_OK(status);
        if (n_pes > 1)
            CHECK_OK(peal_flush(pe_after(pe, 1)));
        status = how == MANNER_POSTED && what % 2 ? peal_flush_all() : ticket_end(&done, pe);
    }
    CHECK_EQUAL(status, PEAL_ERR_HANDLE);
    CHECK_OK(peal_flush_all());
}

/* The second time, a new region has taken over both the memory and the slot. */
static void region_gone(void)
{
    for (int i = 0; i < 2 * HOME_COUNT; i++) {
        region area = open_filled(i / 2, LARGE + 8);
        peal_key successor;
        region_withdraw(&area);
        if (i % 2)
            CHECK_OK(peal_region_register(area.memory, area.size, &successor));
        CHECK_EQUAL(peal_region_unregister(&area.keys[me]), PEAL_ERR_HANDLE);
        CHECK_OK(peal_barrier());
        for (int steps = -1; steps <= 0; steps++)
            for (manner how = 0; how < MANNER_COUNT; how++) {
                for (kind what = 0; what < KIND_COUNT; what++)
                    check_gone(&area, pe_after(me, steps), what, 8, how);
                check_gone(&area, pe_after(me, steps), (i + how) % 2, LARGE, how);
            }
        CHECK_OK(peal_barrier());
        if (i % 2)
            CHECK_OK(peal_region_unregister(&successor));
        close_unchanged(&area);
    }
}

/* Nothing waits until all are issued, so good and bad accesses share batches. */
static void gone_among_good(void)
{
    enum {
        COUNT = 4000
    };
    region good = region_open(HOME_MALLOC, COUNT * sizeof(int64_t));
    region gone = open_filled(HOME_MALLOC, COUNT * sizeof(int64_t));
    region_withdraw(&gone);
    int64_t *words = (int64_t *)good.memory, *old = zeroed(COUNT, sizeof *old);
    ticket *tickets = zeroed(COUNT, sizeof *tickets);
    for (size_t i = 0; i < COUNT; i++)
        words[i] = (int64_t)i + 1;
    CHECK_OK(peal_barrier());

    int next = pe_after(me, 1);
    for (size_t i = 0; i < COUNT; i++) {
        const peal_key *key = random_at(1, i) % 3 ? &good.keys[next] : &gone.keys[next];
        manner how = MANNER_POSTED + random_at(2, i / 4) % (MANNER_COUNT - 1);
        CHECK_OK(peal_region_atomic(key, i * 8, PEAL_INT64, PEAL_INC, NULL,
                                    random_at(3, i) % 4 ? &old[i] : NULL,
                                    ticket_begin(&tickets[i], how)));
    }
    CHECK_EQUAL(peal_flush(next), PEAL_ERR_HANDLE);
    CHECK_OK(peal_barrier());
    for (size_t i = 0; i < COUNT; i++) {
        bool lands = random_at(1, i) % 3, posted = tickets[i].how == MANNER_POSTED;
        describe("access %zu", i);
        CHECK_EQUAL(ticket_end(&tickets[i], next), lands || posted ? PEAL_OK : PEAL_ERR_HANDLE);
        CHECK_EQUAL(old[i], lands && random_at(3, i) % 4 ? i + 1 : 0);
        CHECK_EQUAL(words[i], i + 1 + lands);
    }
    free(tickets);
    free(old);
    close_unchanged(&gone);
    region_close(&good);
}

/* A late write would fault. What landed is what was reported to have landed. */
static void gone_during_a_flood(void)
{
    region area = region_open(HOME_MMAP, 8);
    int64_t landed = 0;
    if (me == 0) {
        _Atomic int64_t *word = (_Atomic int64_t *)area.memory;
        char *page = area.memory - (uintptr_t)area.memory % 4096;
        while (n_pes > 1 && *word < 1000)
            sleep_microseconds(100);
        CHECK_OK(peal_region_unregister(&area.keys[0]));
        area.withdrawn = true;
        CHECK_EQUAL(mprotect(page, 1, PROT_READ), 0);
        landed = -*word;
    }
    for (bool exists = me != 0; exists;) {
        ticket tickets[100];
        for (size_t i = 0; i < COUNT_OF(tickets); i++)
            CHECK_OK(
                attempt(KIND_ADD, &area.keys[0], 0, 8, ticket_begin(&tickets[i], MANNER_WAIT)));
        for (size_t i = 0; i < COUNT_OF(tickets); i++) {
            peal_status status = ticket_end(&tickets[i], 0);
            CHECK(status == PEAL_OK || status == PEAL_ERR_HANDLE);
            landed += status == PEAL_OK;
            exists &= status == PEAL_OK;
        }
    }
    CHECK_EQUAL(sum_over_pes(landed), 0);
    region_close(&area);
}

const test_case bad_region_cases[] = {
    {"unaligned_or_out_of_range", unaligned_or_out_of_range},
    {"damaged_keys", damaged_keys},
    {"bad_arguments", bad_arguments},
    {"running_out_of_regions", running_out_of_regions},
    {"region_gone", region_gone},
    {"gone_among_good", gone_among_good},
    {"gone_during_a_flood", gone_during_a_flood},
    {0},
};

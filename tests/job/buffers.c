/* Memory for buffers does not grow with the number of operations. The measure is the process's
 * peak, so each case needs a job of its own. */
#include "arrays.h"
#include "keys.h"
#include "suites.h"

#include <shmem.h>
#include <string.h>

/* The larger run moves at least 60 MiB through each sender. The slack is for buffers of a fixed
 * size that the smaller run never touched. */
enum {
    FACTOR = 20,
    SLACK_KIB = 12 * 1024
};

static table words, copies;
static peal_handler handler;

static void check_peak_stays(void (*work)(uint64_t count), uint64_t count)
{
    skip_if_sanitized("its own records count as resident memory");
    work(count);
    long before = process_status("VmHWM:");
    work(FACTOR * count);
    long after = process_status("VmHWM:");
    describe("the peak went from %ld to %ld KiB", before, after);
    CHECK(after - before < SLACK_KIB);
}

static void add_and_fetch(uint64_t count)
{
    const int64_t one = 1;
    words.words[0] = 0;
    for (uint64_t i = 0; i < count; i++) {
        peal_place target = peal_at(words.array, pe_after(me, (int)(i % MAX_PES)), 0);
        if (i / KIB % 2)
            CHECK_OK(peal_update(0, target, PEAL_ADD, &one));
        else
            CHECK_OK(peal_fetch(0, target, PEAL_ADD, &one, peal_at(words.array, me, 1)));
    }
    CHECK_OK(peal_context_barrier(0));
    CHECK_EQUAL(words.words[0], count);
}

static void updates(void)
{
    words = table_open(2);
    check_peak_stays(add_and_fetch, 200000);
    table_close(words);
}

static void forward_to_last_pe(const peal_call *call)
{
    if (me == n_pes - 1)
        ++*(int64_t *)call->element;
    else
        CHECK_OK(peal_invoke(call->context, peal_at(words.array, n_pes - 1, 0), handler,
                             call->payload, call->payload_size, NULL));
}

enum {
    FORWARDED_SIZE = 256
};

static void flood_the_sleeper(uint64_t count)
{
    static const char payload[FORWARDED_SIZE];
    bool sleeper = me == n_pes - 1;
    words.words[0] = 0;
    if (sleeper)
        sleep_microseconds((long)count * 2);
    for (uint64_t i = 0; !sleeper && i < count; i++)
        CHECK_OK(peal_invoke(0, peal_at(words.array, (me + 1) % (n_pes - 1), 0), handler, payload,
                             sizeof payload, NULL));
    CHECK_OK(peal_context_barrier(0));
    CHECK_EQUAL(words.words[0], sleeper ? count * (uint64_t)(n_pes - 1) : 0);
}

static void sleeper(void)
{
    CHECK(n_pes > 1);
    words = table_open(1);
    handler = handler_of(forward_to_last_pe, FORWARDED_SIZE, NULL);
    check_peak_stays(flood_the_sleeper, 12500);
    CHECK_OK(peal_handler_unregister(handler));
    table_close(words);
}

enum {
    BLOCK_WORDS = 400000
};

/* The request is a few bytes, so only the owner can hold the answer back. */
static void get_one_block(uint64_t count)
{
    int next = pe_after(me, 1);
    CHECK_OK(peal_get_block(0, peal_at(words.array, next, 0), count, peal_at(copies.array, me, 0)));
    CHECK(peal_context_poll(0) >= 0);
    if (me == 0)
        sleep_microseconds((long)count / 40);
    CHECK_OK(peal_context_barrier(0));
    for (uint64_t i = 0; i < count; i++)
        CHECK_EQUAL(copies.words[i], random_at((uint64_t)next, i));
}

static void block_gets(void)
{
    uint64_t count = (uint64_t)FACTOR * BLOCK_WORDS;
    words = table_open(count);
    copies = table_open(count);
    for (uint64_t i = 0; i < count; i++)
        words.words[i] = (int64_t)random_at((uint64_t)me, i);
    memset(copies.words, 1, count * sizeof(int64_t));
    check_peak_stays(get_one_block, BLOCK_WORDS);
    table_close(copies);
    table_close(words);
}

enum {
    PIECE = 4096,
    LARGE_PIECE = 16384
};

static region flooded;

/* Every PE floods the last, one kind of operation after another, and nothing waits until the end.
 */
static void flood_one_sidedly(uint64_t count)
{
    static long sum;
    static char remote[LARGE_PIECE], source[LARGE_PIECE], fetched[LARGE_PIECE];
    int last = n_pes - 1;
    uint64_t mine = me == 0 ? count : count / FACTOR;
    for (uint64_t i = 0; i < mine * (PIECE / 16); i++)
        shmem_long_atomic_add(&sum, 1, last);
    for (uint64_t i = 0; i < mine; i++)
        shmem_putmem(remote, source, PIECE, last);
    for (uint64_t i = 0; i < mine; i++)
        shmem_getmem_nbi(fetched, remote, PIECE, last);
    for (uint64_t i = 0; i < mine; i++)
        CHECK_OK(peal_region_put(&flooded.keys[last], 0, source, PIECE, NULL));
    for (uint64_t i = 0; i < mine / 2; i++)
        shmem_putmem_nbi(remote, source, LARGE_PIECE, last);
    for (uint64_t i = 0; i < mine / 2; i++)
        shmem_getmem_nbi(fetched, remote, LARGE_PIECE, last);
    int64_t total = sum_over_pes((int64_t)mine * (PIECE / 16));
    CHECK_EQUAL(sum, me == last ? total : 0);
    sum = 0;
    CHECK_OK(peal_barrier());
}

static void one_sided(void)
{
    flooded = region_open(HOME_MALLOC, PIECE);
    check_peak_stays(flood_one_sidedly, 750);
    region_close(&flooded);
}

const test_case buffer_cases[] = {
    {"updates", updates},
    {"sleeper", sleeper},
    {"block_gets", block_gets},
    {"one_sided", one_sided},
    {0},
};

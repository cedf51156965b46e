/* Signals, alone and after data. */
#include "suites.h"

#include <stdlib.h>

static void update_signals(const route *way)
{
    uint64_t *signals = way->memory, high = UINT64_C(1) << 63;
    VIA(way, signal_set, &signals[0], 99);
    VIA(way, signal_add, &signals[1], 99);
    route_quiet(way);
    VIA(way, signal_set, &signals[0], high + me);
    VIA(way, putmem_signal, NULL, NULL, 0, &signals[1], high, SHMEM_SIGNAL_SET);
    route_quiet(way);
    VIA(way, signal_add, &signals[1], me + 1);
    CHECK_EQUAL(shmem_signal_wait_until(&signals[0], SHMEM_CMP_GT, 99), high + pe_after(me, -1));
    CHECK_EQUAL(shmem_signal_wait_until(&signals[1], SHMEM_CMP_GT, high),
                high + pe_after(me, -1) + 1);
    CHECK_EQUAL(shmem_signal_fetch(&signals[0]), high + pe_after(me, -1));
}

static void set_add_and_fetch(void)
{
    run_on_every_route(&(route_case){"signals", update_signals}, 1);
}

/* Each PE sends every PE a block, and adds its own bit to one signal there. A block is read as
 * soon as its bit shows. */
static void all_signal_all(long options)
{
    static const size_t sizes[] = {1, 4, 8, 100, 5000, 70000};
    const size_t room = 70000;
    uint64_t *signal = shmem_malloc(sizeof *signal), all = UINT64_MAX >> (64 - n_pes);
    char *inbox = shmem_malloc(n_pes * room), *block = zeroed(room, 1);
    shmem_ctx_session_start(SHMEM_CTX_DEFAULT, options, NULL, 0);
    for (size_t round = 0; round < 2 * COUNT_OF(sizes); round++) {
        size_t size = sizes[round / 2];
        describe("%zu bytes with a signal, options %ld", size, options);
        *signal = 0;
        shmem_barrier_all();
        pattern_fill(block, size, round, (size_t)me);
        for (int pe = 0; pe < n_pes; pe++)
            (round % 2 ? shmem_putmem_signal_nbi : shmem_putmem_signal)(
                inbox + me * room, block, size, signal, UINT64_C(1) << me, SHMEM_SIGNAL_ADD, pe);
        for (uint64_t seen = 0, now; seen != all; seen = now) {
            now = shmem_signal_wait_until(signal, SHMEM_CMP_NE, seen);
            for (int pe = 0; pe < n_pes; pe++)
                if ((now ^ seen) >> pe & 1)
                    CHECK(pattern_matches(inbox + pe * room, size, round, (size_t)pe));
        }
    }
    shmem_ctx_session_stop(SHMEM_CTX_DEFAULT);
    shmem_free(inbox);
    shmem_free(signal);
    free(block);
}

static void data_is_there_when_its_signal_is(void)
{
    all_signal_all(0);
    all_signal_all(SHMEM_CTX_SESSION_BATCH);
}

const test_case signal_cases[] = {
    {"set_add_and_fetch", set_add_and_fetch},
    {"data_is_there_when_its_signal_is", data_is_there_when_its_signal_is},
    {0},
};

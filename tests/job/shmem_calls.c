/* OpenSHMEM's puts, gets, atomics and signals, and Cray's extensions. */
#include "suites.h"

#include <shmem.h>
#include <shmemx.h>
#include <stdlib.h>
#include <string.h>

/* Slots 1 to 5 are written in three ways and read in three; slots 0 and 6 must stay zero. */
#define DEFINE_TRANSFERS(name, type)                          \
    static void transfer_##name(void *memory)                 \
    {                                                         \
        type *slots = memory;                                 \
        type sent[5] = {(type)(me + 1), 20, 30, 40, 50};      \
        type got[6] = {0};                                    \
        int next = pe_after(me, 1);                           \
        shmem_##name##_p(&slots[1], sent[0], next);           \
        shmem_##name##_put(&slots[2], &sent[1], 2, next);     \
        shmem_##name##_put_nbi(&slots[4], &sent[3], 2, next); \
        shmem_barrier_all();                                  \
        CHECK(slots[0] == 0 && slots[6] == 0);                \
        CHECK(slots[1] == (type)(pe_after(me, -1) + 1));      \
        shmem_##name##_get(&got[0], &slots[1], 2, next);      \
        got[2] = shmem_##name##_g(&slots[3], next);           \
        shmem_##name##_get_nbi(&got[3], &slots[4], 2, next);  \
        shmem_quiet();                                        \
        for (int i = 0; i < 6; i++)                           \
            CHECK(got[i] == (i < 5 ? sent[i] : 0));           \
    }

/* Each PE has the next one's word to itself, so every fetched value is known. */
#define DEFINE_ATOMICS(name, type)                                               \
    static void atomics_##name(void *memory)                                     \
    {                                                                            \
        type *word = (type *)memory + 1;                                         \
        type old = 0;                                                            \
        int next = pe_after(me, 1);                                              \
        shmem_##name##_atomic_set(word, 10, next);                               \
        shmem_quiet();                                                           \
        CHECK_EQUAL(shmem_##name##_atomic_fetch_add(word, (type)-1, next), 10);  \
        CHECK_EQUAL(shmem_##name##_atomic_fetch_inc(word, next), 9);             \
        CHECK_EQUAL(shmem_##name##_atomic_compare_swap(word, 11, 50, next), 10); \
        CHECK_EQUAL(shmem_##name##_atomic_compare_swap(word, 10, 20, next), 10); \
        CHECK_EQUAL(shmem_##name##_atomic_swap(word, 30, next), 20);             \
        shmem_##name##_atomic_add(word, 5, next);                                \
        shmem_##name##_atomic_inc(word, next);                                   \
        shmem_quiet();                                                           \
        CHECK_EQUAL(shmem_##name##_atomic_fetch(word, next), 36);                \
        shmem_##name##_atomic_fetch_add_nbi(&old, word, 4, next);                \
        shmem_quiet();                                                           \
        CHECK_EQUAL(old, 36);                                                    \
        shmem_##name##_wait_until(word, SHMEM_CMP_EQ, 40);                       \
        CHECK(word[-1] == 0 && word[1] == 0);                                    \
    }

#define DEFINE_BITWISE(name, type)                                            \
    static void bitwise_##name(void *memory)                                  \
    {                                                                         \
        type *word = memory;                                                  \
        int next = pe_after(me, 1);                                           \
        shmem_##name##_atomic_or(word, 0x0f, next);                           \
        shmem_fence();                                                        \
        shmem_##name##_atomic_xor(word, 0x33, next);                          \
        shmem_fence();                                                        \
        shmem_##name##_atomic_and(word, 0x77, next);                          \
        shmem_quiet();                                                        \
        CHECK_EQUAL(shmem_##name##_atomic_fetch_or(word, 0x05, next), 0x34);  \
        CHECK_EQUAL(shmem_##name##_atomic_fetch_xor(word, 0x41, next), 0x35); \
        CHECK_EQUAL(shmem_##name##_atomic_fetch_and(word, 0xe6, next), 0x74); \
        CHECK_EQUAL(shmem_##name##_atomic_fetch(word, next), 0x64);           \
    }

DEFINE_TRANSFERS(char, char)
DEFINE_TRANSFERS(short, short)
DEFINE_TRANSFERS(int, int)
DEFINE_TRANSFERS(long, long)
DEFINE_TRANSFERS(uint8, uint8_t)
DEFINE_TRANSFERS(size, size_t)
DEFINE_TRANSFERS(float, float)
DEFINE_TRANSFERS(double, double)
DEFINE_TRANSFERS(longdouble, long double)
DEFINE_ATOMICS(int, int)
DEFINE_ATOMICS(long, long)
DEFINE_ATOMICS(uint32, uint32_t)
DEFINE_ATOMICS(ulonglong, unsigned long long)
DEFINE_BITWISE(uint, unsigned)
DEFINE_BITWISE(int64, int64_t)

static void floating_atomics(void *memory)
{
    double *wide = memory;
    float *narrow = (float *)(wide + 1);
    int next = pe_after(me, 1);
    shmem_double_atomic_set(wide, 0.1, next);
    shmem_float_atomic_set(narrow, -2.5F, next);
    shmem_quiet();
    CHECK(shmem_double_atomic_swap(wide, 1e300, next) == 0.1);
    CHECK(shmem_double_atomic_fetch(wide, next) == 1e300);
    CHECK(shmem_float_atomic_fetch(narrow, next) == -2.5F);
}

static void sized_transfers(void *memory)
{
    char *bytes = memory;
    _Alignas(16) char sent[64];
    _Alignas(16) char got[65] = {0};
    int next = pe_after(me, 1);
    pattern_fill(sent, sizeof sent, (uint64_t)me, 0);
    shmem_put128(bytes, sent, 2, next);
    shmem_put64(bytes + 32, sent + 32, 2, next);
    shmem_put32(bytes + 48, sent + 48, 2, next);
    shmem_put16(bytes + 56, sent + 56, 2, next);
    shmem_put8(bytes + 60, sent + 60, 1, next);
    shmem_putmem_nbi(bytes + 61, sent + 61, 3, next);
    shmem_putmem(bytes + 64, sent, 0, next);
    shmem_quiet();
    shmem_get64(got, bytes, 4, next);
    shmem_getmem(got + 32, bytes + 32, 33, next);
    CHECK(memcmp(got, sent, sizeof sent) == 0 && got[64] == 0);
}

static void typed_calls_on_heap_and_globals(void)
{
    static void (*const calls[])(void *) = {
        transfer_char,    transfer_short, transfer_int,      transfer_long,       transfer_uint8,
        transfer_size,    transfer_float, transfer_double,   transfer_longdouble, atomics_int,
        atomics_long,     atomics_uint32, atomics_ulonglong, bitwise_uint,        bitwise_int64,
        floating_atomics, sized_transfers};
    static _Alignas(16) char global[128];
    char *heap = shmem_malloc(sizeof global);
    for (size_t i = 0; i < 2 * COUNT_OF(calls); i++) {
        describe("typed call %zu on %s", i / 2, i % 2 ? "a global" : "the heap");
        memset(i % 2 ? global : heap, 0, sizeof global);
        shmem_barrier_all();
        calls[i / 2](i % 2 ? global : heap);
        shmem_barrier_all();
    }
    shmem_free(heap);
}

enum {
    SIGNAL_WAYS = 7,
    MESSAGE_WORDS = 5000
};

static void send_with_signal(uint64_t *target, const uint64_t *source, size_t count,
                             uint64_t *signal, uint64_t round)
{
    int next = pe_after(me, 1);
    switch (round % SIGNAL_WAYS) {
    case 0:
        shmem_uint64_put_signal(target, source, count, signal, round, SHMEM_SIGNAL_SET, next);
        break;
    case 1:
        shmem_putmem_signal(target, source, 8 * count, signal, 1, SHMEM_SIGNAL_ADD, next);
        break;
    case 2:
        shmem_put64_signal_nbi(target, source, count, signal, round, SHMEM_SIGNAL_SET, next);
        break;
    case 3:
        shmemx_put64_signal(target, source, count, signal, round, next);
        break;
    case 4:
        shmemx_put64_signal_nb(target, source, count, signal, round, next, NULL);
        break;
    case 5:
        shmemx_putmem_signal(target, source, 8 * count, signal, round, next);
        break;
    default:
        shmem_uint64_put(target, source, count, next);
        shmem_fence();
        shmem_uint64_atomic_set(signal, round, next);
    }
}

/* The receiver reads as soon as it sees the signal, and only then lets the sender go on. */
static void data_lands_before_its_signal(void)
{
    static uint64_t signal, acknowledged;
    uint64_t *inbox = shmem_calloc(MESSAGE_WORDS, sizeof *inbox);
    uint64_t *message = zeroed(MESSAGE_WORDS, sizeof *message);
    for (uint64_t round = 1; round <= 20 * (uint64_t)SIGNAL_WAYS; round++) {
        size_t count = 1 + random_at(4, round) % (round % 2 ? MESSAGE_WORDS : 4);
        for (size_t i = 0; i < count; i++)
            message[i] = random_at(round, i);
        send_with_signal(inbox, message, count, &signal, round);
        CHECK_EQUAL(shmem_signal_wait_until(&signal, SHMEM_CMP_GE, round), round);
        for (size_t i = count; i-- > 0;)
            CHECK_EQUAL(inbox[i], random_at(round, i));
        shmem_uint64_atomic_inc(&acknowledged, pe_after(me, -1));
        shmem_uint64_wait_until(&acknowledged, SHMEM_CMP_GE, round);
        shmem_quiet();
    }
    free(message);
    shmem_free(inbox);
}

static void every_comparison_waits(void)
{
    static const struct {
        int comparison;
        long against, wakes; /* the word is 0 until it is set to `wakes` */
    } waits[] = {{SHMEM_CMP_EQ, 5, 5}, {SHMEM_CMP_NE, 0, -1}, {SHMEM_CMP_GT, 0, 1},
                 {SHMEM_CMP_GE, 2, 2}, {SHMEM_CMP_LT, 0, -1}, {SHMEM_CMP_LE, -3, -3}};
    static long words[COUNT_OF(waits)];
    for (size_t i = 0; i < COUNT_OF(waits); i++) {
        if (me == 0) {
            sleep_microseconds(1000);
            shmem_long_atomic_set(&words[i], waits[i].wakes, n_pes - 1);
        }
        if (me == n_pes - 1) {
            shmem_long_wait_until(&words[i], waits[i].comparison, waits[i].against);
            CHECK_EQUAL(words[i], waits[i].wakes);
        }
    }
}

enum {
    TICKETS = 500,
    ADDS = 10000
};

typedef struct counters {
    long next_ticket, sum;
    long uses[MAX_THREADS * TICKETS]; /* ticket t is counted on PE t % n_pes */
} counters;

static void count_with_cray_calls(int thread, void *argument)
{
    counters *shared = argument;
    long tickets[TICKETS];
    shmemx_thread_register();
    for (int i = 0; i < ADDS; i++) {
        if (i % 2)
            shmemx_long_add_nb(&shared->sum, thread + 1, 0, NULL);
        else
            shmem_long_atomic_add(&shared->sum, thread + 1, 0);
    }
    for (int i = 0; i < TICKETS; i++) {
        if (i % 10)
            shmemx_long_fadd_nb(&tickets[i], &shared->next_ticket, 1, n_pes - 1, NULL);
        else
            tickets[i] = shmem_long_atomic_fetch_inc(&shared->next_ticket, n_pes - 1);
    }
    shmemx_thread_quiet();
    /* No quiet follows: the main thread's barrier must complete these. */
    for (int i = 0; i < TICKETS; i++)
        shmem_long_atomic_inc(&shared->uses[tickets[i] / n_pes], (int)(tickets[i] % n_pes));
}

static void count_on_threads(int threads)
{
    counters *shared = shmem_calloc(1, sizeof *shared);
    run_threads(threads, count_with_cray_calls, shared);
    shmem_barrier_all();
    CHECK_EQUAL(shared->sum, me == 0 ? (long)ADDS * n_pes * threads * (threads + 1) / 2 : 0);
    for (int i = 0; i < MAX_THREADS * TICKETS; i++)
        CHECK_EQUAL(shared->uses[i], i < threads * TICKETS);
    shmem_free(shared);
}

static void contended_counters(void)
{
    count_on_threads(1);
}

static void contended_counters_from_threads(void)
{
    int level = -1;
    shmem_query_thread(&level);
    CHECK_EQUAL(level, SHMEM_THREAD_MULTIPLE);
    count_on_threads(MAX_THREADS);
}

/* Each host's PEs add up to one whole, however the job is spread. */
static void local_pe_counts_agree(void)
{
    const int64_t whole = 720720; /* 1 to 16 all divide it */
    int local = shmemx_local_npes();
    CHECK(local >= 1 && local <= n_pes);
    CHECK_EQUAL(sum_over_pes(whole / local) % whole, 0);
}

const test_case shmem_cases[] = {
    {"typed_calls_on_heap_and_globals", typed_calls_on_heap_and_globals},
    {"data_lands_before_its_signal", data_lands_before_its_signal},
    {"every_comparison_waits", every_comparison_waits},
    {"contended_counters", contended_counters},
    {"local_pe_counts_agree", local_pe_counts_agree},
    {0},
};

const test_case shmem_thread_cases[] = {
    {"contended_counters_from_threads", contended_counters_from_threads},
    {0},
};

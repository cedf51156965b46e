/* Put, get, events and atomic domains. */
#include "client.h"

#include <gasnet_ratomic.h>
#include <string.h>

static char local[300000];

enum way {
    BLOCKING,
    WAITED,
    TESTED,
    IMPLICIT,
    IN_REGION,
    WAYS
};

static void complete(enum way way, gex_Event_t event, gex_EC_t category)
{
    if (way == IN_REGION) {
        event = gex_NBI_EndAccessRegion(0);
        gex_Event_t leaf = gex_Event_QueryLeaf(event, category);
        CHECK(leaf == gex_Event_QueryLeaf(event, category));
        gex_Event_t events[] = {leaf, GEX_EVENT_INVALID, event, leaf};
        while (events[2])
            gex_Event_WaitSome(events, COUNT_OF(events), 0);
        CHECK(!events[0] && !events[3]);
    } else if (way == IMPLICIT) {
        gex_NBI_Wait(category, 0);
    } else if (way == TESTED) {
        while (gex_Event_Test(event) != GASNET_OK)
            gasnet_AMPoll();
    } else {
        gex_Event_Wait(event);
    }
}

static void put(enum way way, char *target, size_t size, bool deferred)
{
    gex_Event_t event = GEX_EVENT_INVALID, copied = GEX_EVENT_INVALID;
    if (way == IN_REGION)
        gex_NBI_BeginAccessRegion(0);
    if (way == BLOCKING)
        CHECK(!gex_RMA_PutBlocking(world, next_pe, target, local, size, 0));
    else if (way >= IMPLICIT)
        CHECK(!gex_RMA_PutNBI(world, next_pe, target, local, size,
                              deferred ? GEX_EVENT_DEFER : GEX_EVENT_NOW, 0));
    else
        event = gex_RMA_PutNB(world, next_pe, target, local, size,
                              deferred ? GEX_EVENT_DEFER : &copied, 0);
    gex_Event_Wait(copied);
    if (!deferred)
        memset(local, 0, size);
    complete(way, event, GEX_EC_PUT);
}

static void get(enum way way, char *source, size_t size)
{
    gex_Event_t event = GEX_EVENT_INVALID;
    if (way == IN_REGION)
        gex_NBI_BeginAccessRegion(0);
    if (way == BLOCKING)
        CHECK(!gex_RMA_GetBlocking(world, local, next_pe, source, size, 0));
    else if (way >= IMPLICIT)
        CHECK(!gex_RMA_GetNBI(world, local, next_pe, source, size, 0));
    else
        event = gex_RMA_GetNB(world, local, next_pe, source, size, 0);
    complete(way, event, GEX_EC_GET);
}

static void puts_and_gets(void)
{
    static const size_t sizes[] = {0, 1, 8, 16383, 16384, sizeof local};
    uint64_t stream = 0;
    for (enum way way = BLOCKING; way < WAYS; way++) {
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            size_t size = sizes[i], offset = SEGMENT_SIZE - size - i % 2;
            describe("way %d, %zu bytes", way, size);
            stream += MAX_PES;
            pattern_fill(local, size, stream + me, 0);
            put(way, segment_of(next_pe) + offset, size, (i + way) % 2);
            barrier();
            CHECK(pattern_matches(segment_of(me) + offset, size, stream + previous_pe, 0));
            memset(local, 0, size);
            get(way, segment_of(next_pe) + offset, size);
            CHECK(pattern_matches(local, size, stream + me, 0));
            barrier();
        }
    }
}

static void values_and_arrays_of_events(void)
{
    const gex_RMA_Value_t value = 0x8877665544332211;
    uint64_t *words = (uint64_t *)segment_of(next_pe), got[8];
    gex_Event_t events[8];
    memset(segment_of(me), 0, sizeof got);
    barrier();
    for (size_t i = 0; i < 8; i++)
        events[i] = gex_RMA_PutNBVal(world, next_pe, words + i, value, i + 1, 0);
    gex_Event_WaitAll(events, 8, 0);
    for (size_t i = 0; i < 8; i++) {
        CHECK(events[i] == GEX_EVENT_INVALID);
        events[i] = gex_RMA_GetNB(world, &got[i], next_pe, words + i, 8, 0);
    }
    while (gex_Event_TestAll(events, 8, 0) != GASNET_OK)
        gasnet_AMPoll();
    CHECK_EQUAL(gex_Event_TestSome(events, 8, 0), GASNET_OK);
    for (size_t i = 0; i < 8; i++) {
        CHECK_EQUAL(got[i], value & ~UINT64_C(0) >> 8 * (7 - i));
        CHECK_EQUAL(gex_RMA_GetBlockingVal(world, next_pe, words + 7, i + 1, 0), got[i]);
    }
}

static double model(gex_OP_t op, double old, double operand, double second)
{
    int a = (int)old, b = (int)operand;
    const double results[] = {a & b,
                              a | b,
                              a ^ b,
                              old + operand,
                              old - operand,
                              old * operand,
                              old < operand ? old : operand,
                              old > operand ? old : operand,
                              old + 1,
                              old - 1,
                              operand,
                              old == operand ? second : old};
    return op == GEX_OP_GET ? old : results[__builtin_ctz(op) % 15];
}

#define POSTED (2 * GEX_OP_CAS - 1)
#define BITWISE (GEX_OP_AND | GEX_OP_OR | GEX_OP_XOR)

/* Each operation on a word that only this PE uses, between two that must stay zero. */
#define EACH_OPERATION(NAME, T)                                                                 \
    static void each_operation_##NAME(void)                                                     \
    {                                                                                           \
        gex_OP_t ops = GEX_DT_##NAME >= GEX_DT_FLT ? POSTED & ~BITWISE : POSTED;                \
        ops |= GEX_OP_TO_FETCHING(ops) | GEX_OP_GET;                                            \
        gex_AD_t domain;                                                                        \
        gex_AD_Create(&domain, world, GEX_DT_##NAME, ops, 0);                                   \
        CHECK(gex_AD_QueryOps(domain) == ops && gex_AD_QueryTM(domain) == world);               \
        T *word = (T *)segment_of(next_pe) + 1, *own = (T *)segment_of(me), got;                \
        own[0] = own[2] = 0;                                                                    \
        barrier();                                                                              \
        for (int trial = 0; trial < 3 * 28; trial++) {                                          \
            gex_OP_t op = 1U << trial / 3;                                                      \
            T start = (T)-1 < 1 && trial % 3 == 2 ? (T)-12 : 12, operand = trial % 3 ? 5 : 12;  \
            if (!(op & ops))                                                                    \
                continue;                                                                       \
            describe(#NAME " operation %#x, trial %d", op, trial % 3);                          \
            gex_AD_OpNBI_##NAME(domain, NULL, next_pe, word, GEX_OP_SET, start, 0, 0);          \
            gex_NBI_Wait(GEX_EC_PUT, 0);                                                        \
            got = 99;                                                                           \
            gex_Event_Wait(gex_AD_OpNB_##NAME(domain, &got, next_pe, word, op, operand, 3, 0)); \
            CHECK(got == (op & POSTED ? 99 : start));                                           \
            gex_AD_OpNBI_##NAME(domain, &got, next_pe, word, GEX_OP_GET, 0, 0, 0);              \
            gex_NBI_Wait(GEX_EC_GET, 0);                                                        \
            CHECK(got == model(op, start, operand, 3));                                         \
        }                                                                                       \
        barrier();                                                                              \
        CHECK(own[0] == 0 && own[2] == 0);                                                      \
        gex_AD_Destroy(domain);                                                                 \
    }
GEX_IMPL_EACH_TYPE(EACH_OPERATION)

static void contended_words(void)
{
    enum {
        ROUNDS = 100
    };
    uint64_t *words = (uint64_t *)segment_of(0), tickets[ROUNDS], total = 0, product = 1;
    gex_AD_t domain;
    gex_AD_Create(&domain, world, GEX_DT_U64, GEX_OP_FINC | GEX_OP_MULT, 0);
    if (me == 0)
        memcpy(words, (uint64_t[]){0, 1}, 2 * sizeof *words);
    barrier();
    for (int i = 0; i < ROUNDS; i++) {
        gex_AD_OpNBI_U64(domain, &tickets[i], 0, words, GEX_OP_FINC, 0, 0, 0);
        gex_AD_OpNBI_U64(domain, NULL, 0, words + 1, GEX_OP_MULT, 3, 0, GEX_FLAG_RANK_IS_JOBRANK);
    }
    gex_NBI_Wait(GEX_EC_RMW, 0);
    for (int i = 0; i < ROUNDS; i++)
        total += tickets[i];
    CHECK_EQUAL(sum_over_pes(total), ROUNDS * n_pes * (ROUNDS * n_pes - 1) / 2);
    for (int i = 0; i < ROUNDS * n_pes; i++)
        product *= 3;
    CHECK_EQUAL(gex_RMA_GetBlockingVal(world, 0, words + 1, 8, 0), product);
    gex_AD_Destroy(domain);
}

#define OPERATION_CASE(NAME, T) {"each_operation_" #NAME, each_operation_##NAME},

const test_case access_cases[] = {
    {"puts_and_gets", puts_and_gets},
    {"values_and_arrays_of_events", values_and_arrays_of_events},
    {"contended_words", contended_words},
    GEX_IMPL_EACH_TYPE(OPERATION_CASE){0},
};

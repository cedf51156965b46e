/* Every atomic operation on every type. Each PE has the next one's middle word to itself. */
#include "suites.h"
#include "tables.h"

#define POST(name, ...) (VIA(way, name, __VA_ARGS__), route_quiet(way))
#define FETCH_LATER(name, ...) (POST(name##_nbi, &old, __VA_ARGS__), old)

/* Differs by PE, and uses the top and bottom of any type. */
#define BASE(T, pe) ((T)(-1000 * (1 + (pe))))

#define CHECK_DELIVERED(expected) \
    route_deliver(way);           \
    CHECK(word[-1] == 0 && word[0] == (expected) && word[1] == 0)

#define DEFINE_EXTENDED(T, NAME)                                         \
    static void extended_##NAME(const route *way)                        \
    {                                                                    \
        T *word = (T *)way->memory + 1, base = BASE(T, me), old = 1;     \
        POST(NAME##_atomic_set, word, base / 3);                         \
        CHECK(VIA(way, NAME##_atomic_fetch, word) == base / 3);          \
        CHECK(FETCH_LATER(NAME##_atomic_fetch, word) == base / 3);       \
        CHECK(VIA(way, NAME##_atomic_swap, word, base / 7) == base / 3); \
        CHECK(FETCH_LATER(NAME##_atomic_swap, word, base) == base / 7);  \
        CHECK_DELIVERED(BASE(T, pe_after(me, -1)));                      \
    }
EXTENDED_AMO_TYPES(DEFINE_EXTENDED)

#define DEFINE_STANDARD(T, NAME)                                                              \
    static void standard_##NAME(const route *way)                                             \
    {                                                                                         \
        T *word = (T *)way->memory + 1, base = BASE(T, me), old = 1;                          \
        CHECK_EQUAL(VIA(way, NAME##_atomic_compare_swap, word, 0, -1), 0);                    \
        POST(NAME##_atomic_inc, word); /* a carry must stay inside the word */                \
        POST(NAME##_atomic_add, word, base);                                                  \
        CHECK_EQUAL(VIA(way, NAME##_atomic_fetch_inc, word), base);                           \
        CHECK_EQUAL(FETCH_LATER(NAME##_atomic_fetch_inc, word), base + 1);                    \
        CHECK_EQUAL(VIA(way, NAME##_atomic_fetch_add, word, -5), base + 2);                   \
        CHECK_EQUAL(FETCH_LATER(NAME##_atomic_fetch_add, word, 10), base - 3);                \
        CHECK_EQUAL(VIA(way, NAME##_atomic_compare_swap, word, base, 1), base + 7);           \
        CHECK_EQUAL(FETCH_LATER(NAME##_atomic_compare_swap, word, 2, 3), base + 7);           \
        CHECK_EQUAL(FETCH_LATER(NAME##_atomic_compare_swap, word, base + 7, base), base + 7); \
        CHECK_DELIVERED(BASE(T, pe_after(me, -1)));                                           \
    }
AMO_TYPES(DEFINE_STANDARD)

/* The three forms of one operation, on seeded operands. */
#define CHECK_BITWISE(T, NAME, op, sign)                                              \
    for (uint64_t form = 0; form < 3; form++) {                                       \
        T operand = (T)random_at((uint64_t)model, form);                              \
        if (form == 0)                                                                \
            POST(NAME##_atomic_##op, word, operand);                                  \
        else if (form == 1)                                                           \
            CHECK_EQUAL(VIA(way, NAME##_atomic_fetch_##op, word, operand), model);    \
        else                                                                          \
            CHECK_EQUAL(FETCH_LATER(NAME##_atomic_fetch_##op, word, operand), model); \
        model = model sign operand;                                                   \
    }

#define DEFINE_BITWISE(T, NAME)                             \
    static void bitwise_##NAME(const route *way)            \
    {                                                       \
        T *word = (T *)way->memory + 1, model = 0, old = 1; \
        CHECK_BITWISE(T, NAME, or, |)                       \
        CHECK_BITWISE(T, NAME, xor, ^)                      \
        CHECK_BITWISE(T, NAME, and, &)                      \
        POST(NAME##_atomic_xor, word, me);                  \
        CHECK_DELIVERED(model ^ pe_after(me, -1));          \
    }
BITWISE_AMO_TYPES(DEFINE_BITWISE)

static void every_atomic_of_every_type(void)
{
#define EXTENDED_ROW(T, NAME) {"set, fetch and swap of " #NAME, extended_##NAME},
#define STANDARD_ROW(T, NAME) {"arithmetic on " #NAME, standard_##NAME},
#define BITWISE_ROW(T, NAME) {"bits of " #NAME, bitwise_##NAME},
    static const route_case cases[] = {EXTENDED_AMO_TYPES(EXTENDED_ROW) AMO_TYPES(STANDARD_ROW)
                                           BITWISE_AMO_TYPES(BITWISE_ROW)};
    run_on_every_route(cases, COUNT_OF(cases));
}

/* Operations of different kinds, from the owner, its host and beyond, meet on one word. */
static void contended_words(void)
{
    const int rounds = 200;
    static struct {
        int count;
        unsigned flags;
        long token;
    } shared;
    long swapped = 0;
    for (int i = 0; i < rounds; i++) {
        shmem_int_atomic_add(&shared.count, 2, 0);
        int seen = shmem_int_atomic_fetch_inc(&shared.count, 0) + 1;
        for (int expected = -1; seen != expected;) {
            expected = seen;
            seen = shmem_int_atomic_compare_swap(&shared.count, expected, expected + 1, 0);
        }
        unsigned mine = 1U << me % 32;
        CHECK_EQUAL(shmem_uint_atomic_fetch_or(&shared.flags, mine, 0) & mine, 0);
        CHECK_EQUAL(shmem_uint_atomic_fetch_and(&shared.flags, ~mine, 0) & mine, mine);
        long token = me * rounds + i + 1;
        swapped += token - shmem_long_atomic_swap(&shared.token, token, 0);
    }
    long left = sum_over_pes(swapped);
    CHECK_EQUAL(shmem_long_g(&shared.token, 0), left);
    CHECK_EQUAL(shmem_int_g(&shared.count, 0), 4 * rounds * n_pes);
}

const test_case atomic_cases[] = {
    {"every_atomic_of_every_type", every_atomic_of_every_type},
    {"contended_words", contended_words},
    {0},
};

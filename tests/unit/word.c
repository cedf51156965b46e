/* Operations on one word: the plain form and the atomic form against ordinary C. */
#include "batch/word.h"

#include <stdalign.h>

#include "harness/unit.h"

#define GUARD UINT64_C(0xa5a5a5a5a5a5a5a5)
#define THREADS 4
#define ROUNDS 20000

/* Each model takes and gives bits. Sums go through SUM, where overflow is defined. */
#define MODEL(name, T, SUM)                                              \
    static uint64_t name(peal_op op, uint64_t old, uint64_t operand)     \
    {                                                                    \
        union {                                                          \
            uint64_t bits;                                               \
            T value;                                                     \
        } a = {old}, b = {operand};                                      \
        if (op == PEAL_ADD)                                              \
            a.value = (T)((SUM)a.value + (SUM)b.value);                  \
        else if (op == PEAL_MIN ? b.value < a.value : b.value > a.value) \
            a = b;                                                       \
        return a.bits;                                                   \
    }
MODEL(model_int32, int32_t, uint32_t)
MODEL(model_uint32, uint32_t, uint32_t)
MODEL(model_int64, int64_t, uint64_t)
MODEL(model_uint64, uint64_t, uint64_t)
MODEL(model_double, double, double)
MODEL(model_float, float, float)

static const struct kind {
    peal_type type;
    size_t size;
    bool floating;
    uint64_t (*arithmetic)(peal_op op, uint64_t old, uint64_t operand);
} kinds[] = {
    {PEAL_INT32, 4, false, model_int32},  {PEAL_UINT32, 4, false, model_uint32},
    {PEAL_INT64, 8, false, model_int64},  {PEAL_UINT64, 8, false, model_uint64},
    {PEAL_DOUBLE, 8, true, model_double}, {PEAL_FLOAT, 4, true, model_float},
};

static uint64_t model(const struct kind *kind, peal_op op, uint64_t old, uint64_t operand,
                      uint64_t second)
{
    switch (op) {
    case PEAL_PUT:
    case PEAL_SWAP:
        return operand;
    case PEAL_GET:
        return old;
    case PEAL_INC:
        return old + 1;
    case PEAL_AND:
        return old & operand;
    case PEAL_OR:
        return old | operand;
    case PEAL_XOR:
        return old ^ operand;
    case PEAL_COMPARE_SWAP:
        return old == operand ? second : old;
    default:
        return kind->arithmetic(op, old, operand);
    }
}

static uint64_t mask_of(const struct kind *kind)
{
    return UINT64_MAX >> (64 - 8 * kind->size);
}

/* Often a boundary value, so that equal operands and overflow are common. */
static uint64_t draw(const struct kind *kind, uint64_t *seed)
{
    uint64_t bits = random_next(seed), mask = mask_of(kind);
    if (kind->floating) {
        double value = ((double)(bits % 41) - 20) / 3;
        union word word = {0};
        if (kind->size == 4)
            word.f32 = (float)value;
        else
            word.f64 = value;
        return word.bits;
    }
    const uint64_t edges[] = {0, 1, mask, mask / 2, mask / 2 + 1};
    return bits % 2 ? edges[bits / 2 % COUNT_OF(edges)] : random_next(seed) & mask;
}

static void compare_forms(const struct kind *kind, peal_op op, uint64_t *seed)
{
    uint64_t old = draw(kind, seed), operand = draw(kind, seed), second = draw(kind, seed);
    uint64_t mask = mask_of(kind), beside = GUARD & ~mask;
    uint64_t plain[] = {GUARD, old | beside, GUARD}, atomic[] = {GUARD, old | beside, GUARD};
    uint64_t wanted[] = {GUARD, (model(kind, op, old, operand, second) & mask) | beside, GUARD};

    assert_int_equal(word_apply_plain(&plain[1], kind->type, op, operand, second), old);
    assert_int_equal(word_apply_atomic(&atomic[1], kind->type, op, operand, second),
                     op == PEAL_PUT ? 0 : old);
    if (memcmp(plain, wanted, sizeof wanted) != 0 || memcmp(atomic, wanted, sizeof wanted) != 0)
        fail_msg("type %d, op %d on %#lx with %#lx: plain %#lx, atomic %#lx, not %#lx", kind->type,
                 op, old, operand, plain[1], atomic[1], wanted[1]);
}

TEST(both_forms_match_the_model)
{
    uint64_t seed = 1;
    for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        assert_int_equal(word_size(kind->type), kind->size);
        for (peal_op op = PEAL_PUT; op <= PEAL_COMPARE_SWAP; op++) {
            bool integers_only = op == PEAL_INC || op == PEAL_AND || op == PEAL_OR ||
                                 op == PEAL_XOR || op == PEAL_COMPARE_SWAP;
            bool exists = !(kind->floating && integers_only);
            assert_int_equal(word_op_exists(kind->type, op), exists);
            for (int round = 0; exists && round < 1000; round++)
                compare_forms(kind, op, &seed);
        }
    }
}

TEST(unknown_types_and_operations_do_not_exist)
{
    for (int beyond = 1; beyond < 100; beyond++) {
        assert_false(word_op_exists(PEAL_BYTES, (peal_op)(beyond - 1)));
        assert_false(word_op_exists((peal_type)(PEAL_FLOAT + beyond), PEAL_PUT));
        assert_false(word_op_exists((peal_type)-beyond, PEAL_PUT));
        assert_false(word_op_exists(PEAL_INT64, (peal_op)(PEAL_COMPARE_SWAP + beyond)));
        assert_false(word_op_exists(PEAL_INT64, (peal_op)-beyond));
    }
}

TEST(copies_move_exactly_their_bytes)
{
    alignas(16) unsigned char source[48], in[48], out[48], wanted[48];
    for (size_t i = 0; i < sizeof source; i++)
        source[i] = (unsigned char)(i + 1);
    for (size_t size = 0; size <= 17; size++) {
        for (size_t shifts = 0; shifts < 64; shifts++) {
            size_t to = 8 + shifts / 8, from = shifts % 8;
            memset(wanted, 0, sizeof wanted);
            memcpy(wanted + to, source + from, size);
            word_copy_in((char *)memset(in, 0, sizeof in) + to, source + from, size);
            word_copy_out((char *)memset(out, 0, sizeof out) + to, source + from, size);
            assert_memory_equal(in, wanted, sizeof wanted);
            assert_memory_equal(out, wanted, sizeof wanted);
        }
    }
}

static struct {
    uint32_t count;
    int64_t greatest;
    double sum;
} shared;

static void contend(int thread, void *unused)
{
    (void)unused;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        word_apply_atomic(&shared.count, PEAL_UINT32, PEAL_INC, 0, 0);
        word_apply_atomic(&shared.sum, PEAL_DOUBLE, PEAL_ADD, (union word){.f64 = 1}.bits, 0);
        word_apply_atomic(&shared.greatest, PEAL_INT64, PEAL_MAX,
                          round * THREADS + (unsigned)thread, 0);
    }
}

TEST(threads_lose_no_update)
{
    run_threads(THREADS, contend, NULL);
    assert_int_equal(shared.count, THREADS * ROUNDS);
    assert_int_equal((uint64_t)shared.sum, THREADS * ROUNDS);
    assert_int_equal(shared.greatest, THREADS * ROUNDS - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_forms_match_the_model),
        cmocka_unit_test(unknown_types_and_operations_do_not_exist),
        cmocka_unit_test(copies_move_exactly_their_bytes),
        cmocka_unit_test(threads_lose_no_update),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

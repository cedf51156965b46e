/* The updates suite's input has the shape that its options promise. */
#include "updates/input.h"

#include "harness/unit.h"

enum {
    COUNT = 100000,
    WORDS = 1001,
    MAX_PES = 5
};

static uint64_t indices[COUNT];
static int64_t operands[COUNT];

static struct input input_for(int pes)
{
    return (struct input){.pes = pes, .seed = 7, .words = WORDS, .count = COUNT, .block = 1};
}

static void test_each_layout_names_every_word_once(void **state)
{
    (void)state;
    for (int pes = 1; pes <= MAX_PES; pes++) {
        struct input input = input_for(pes);
        for (input.layout = LAYOUT_BLOCK; input.layout <= LAYOUT_UNEVEN; input.layout++) {
            int named[MAX_PES * WORDS] = {0};
            for (int pe = 0; pe < pes; pe++) {
                struct part part = input_part(&input, pe);
                for (size_t offset = 0; offset < part.words; offset++) {
                    assert_in_range(part_index(part, offset), 0, pes * WORDS - 1);
                    named[part_index(part, offset)]++;
                }
            }
            for (int index = 0; index < pes * WORDS; index++)
                assert_int_equal(named[index], 1);
        }
    }
    struct input input = input_for(2);
    input.layout = LAYOUT_UNEVEN;
    assert_true(input_part(&input, 0).words > input_part(&input, 1).words);
}

static void test_the_hot_pe_gets_nine_in_ten(void **state)
{
    (void)state;
    for (int pes = 2; pes <= MAX_PES; pes++) {
        struct input input = input_for(pes);
        input.hot_pe = true;
        input_indices(&input, pes - 1, indices);
        size_t hot = 0;
        for (size_t i = 0; i < COUNT; i++)
            hot += indices[i] < WORDS;
        assert_in_range(hot, COUNT * 89 / 100, COUNT * 91 / 100);
    }
}

static void test_zipf_halves_the_second_word(void **state)
{
    (void)state;
    size_t hits[WORDS] = {0}, first = 0, second = 0;
    for (size_t i = 0; i < COUNT; i++)
        hits[input_offset(7, 0, i, WORDS, true)]++;
    for (size_t i = 0; i < WORDS; i++) {
        size_t lesser = hits[i] < first ? hits[i] : first;
        second = lesser > second ? lesser : second;
        first = hits[i] > first ? hits[i] : first;
    }
    /* The harmonic number of 1,001 is 7.49. */
    assert_in_range(first, COUNT / 7.8, COUNT / 7.2);
    assert_in_range(second, first * 0.45, first * 0.55);
}

static void test_small_operands_span_their_range(void **state)
{
    (void)state;
    struct input input = input_for(2);
    input.operands = OPERANDS_SMALL;
    input_operands(&input, 1, operands);
    bool seen[252] = {0};
    for (size_t i = 0; i < COUNT; i++) {
        assert_in_range(operands[i], 1, 251);
        seen[operands[i]] = true;
    }
    for (int operand = 1; operand <= 251; operand++)
        assert_true(seen[operand]);
}

static void test_doubles_are_wide_and_sum_exactly_under_skew(void **state)
{
    (void)state;
    struct input input = input_for(MAX_PES);
    input.operands = OPERANDS_REAL;
    input.zipf = input.hot_pe = true;
    double sums[WORDS] = {0};
    size_t arrived = 0, wider_than_float = 0;
    for (struct arrivals at = arrivals_at(&input, 0); arrivals_next(&at); arrived++) {
        double operand = (union word){at.operand}.real;
        wider_than_float += (float)operand != operand;
        sums[at.offset] += operand;
    }
    assert_true(wider_than_float > arrived * 0.99);
    for (size_t i = 0; i < WORDS; i++)
        assert_true(sums[i] < 0x1p32);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_each_layout_names_every_word_once),
        cmocka_unit_test(test_the_hot_pe_gets_nine_in_ten),
        cmocka_unit_test(test_zipf_halves_the_second_word),
        cmocka_unit_test(test_small_operands_span_their_range),
        cmocka_unit_test(test_doubles_are_wide_and_sum_exactly_under_skew),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

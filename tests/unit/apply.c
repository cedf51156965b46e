/* The apply loops, against one word operation for each record. */
#include "batch/apply.h"

#include "batch/word.h"
#include "unit.h"

#define ELEMENTS 8
#define MOST_RECORDS (2 * PREFETCH_DISTANCE + 3)
#define WORDS 2
#define STRIDE (WORDS + 2)

static uint64_t seed = 1;

/* Few values, of both signs, so that compare-swaps hit and signed order matters. */
static void draw(void *value, peal_type type)
{
    int64_t number = (int64_t)(random_next(&seed) % 5) - 2;
    union word word = {.i64 = number};
    if (type == PEAL_DOUBLE)
        word.f64 = (double)number;
    else if (type == PEAL_FLOAT)
        word.f32 = (float)number;
    word_store(value, word_size(type), word.bits);
}

/* Record number `good` is out of range, if there is one. */
static void check_run(peal_type type, peal_op op, bool fetching, size_t count, size_t good)
{
    size_t size = word_size(type);
    struct {
        uint64_t table[ELEMENTS + 1], records[MOST_RECORDS][STRIDE];
    } actual = {0}, wanted;
    for (size_t i = 0; i < ELEMENTS; i++)
        draw((char *)actual.table + i * size, type);
    for (size_t i = 0; i < count; i++) {
        uint64_t wild = count % 2 ? ELEMENTS : UINT64_MAX;
        actual.records[i][0] = i == good ? wild : random_next(&seed) % ELEMENTS;
        draw(&actual.records[i][WORDS], type);
        draw((char *)&actual.records[i][WORDS] + size, type);
    }

    wanted = actual;
    for (size_t i = 0; i < good; i++) {
        uint64_t *record = wanted.records[i];
        const char *operands = (const char *)&record[WORDS];
        uint64_t old =
            word_apply_plain((char *)wanted.table + *record * size, type, op,
                             word_load(operands, size), word_load(operands + size, size));
        if (fetching)
            *record = old;
    }

    struct records records = {.first = (uint64_t *)actual.records,
                              .count = count,
                              .stride = STRIDE,
                              .words = WORDS,
                              .payload_size = 16};
    assert_int_equal(apply_plain(&records, actual.table, ELEMENTS - 1, type, op, fetching), good);
    if (memcmp(&actual, &wanted, sizeof wanted) != 0)
        fail_msg("type %d, op %d, fetching %d, %zu of %zu records", type, op, fetching, good,
                 count);
}

static void check_every_loop(size_t count, size_t good)
{
    for (peal_type type = PEAL_INT32; type <= PEAL_FLOAT; type++) {
        for (peal_op op = PEAL_PUT; op <= PEAL_COMPARE_SWAP; op++) {
            if (word_op_exists(type, op)) {
                check_run(type, op, false, count, good);
                check_run(type, op, true, count, good);
            }
        }
    }
}

TEST(runs_of_every_length_match)
{
    for (size_t count = 1; count <= MOST_RECORDS; count++)
        check_every_loop(count, count);
}

TEST(a_bad_index_stops_the_run)
{
    for (size_t good = 0; good < MOST_RECORDS - 1; good++)
        check_every_loop(MOST_RECORDS - good % 2, good);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_of_every_length_match),
        cmocka_unit_test(a_bad_index_stops_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

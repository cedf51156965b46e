/* The apply loops, against one word operation for each record. */
#include "batch/apply.h"

#include "batch/word.h"
#include "unit.h"

#define ELEMENTS 8
#define MAX_RECORDS (2 * PREFETCH_DISTANCE + 3)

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

/* Record number `good` is out of range, if there is one. The atomic form counts in bytes. */
static void check_run(peal_type type, peal_op op, bool fetching, bool atomic, size_t count,
                      size_t good)
{
    size_t size = word_size(type), scale = atomic ? size : 1, words = fetching && !atomic ? 2 : 1;
    size_t payload_size = word_operand_count(op) * size,
           stride = record_size(words, payload_size) / 8;
    struct {
        uint64_t table[ELEMENTS + 1], records[(MAX_RECORDS + 1) * 4];
    } actual = {0}, wanted;
    for (size_t i = 0; i < ELEMENTS; i++)
        draw((char *)actual.table + i * size, type);
    for (size_t i = 0; i < count; i++) {
        uint64_t wild = count % 2 ? ELEMENTS : UINT64_MAX, *record = &actual.records[i * stride];
        record[0] = i == good ? wild : random_next(&seed) % ELEMENTS * scale;
        for (size_t at = 0; at < payload_size; at += size)
            draw((char *)&record[words] + at, type);
    }

    wanted = actual;
    for (size_t i = 0; i < good; i++) {
        uint64_t *record = &wanted.records[i * stride];
        const char *operands = (const char *)&record[words];
        uint64_t old =
            word_apply_plain((char *)wanted.table + *record / scale * size, type, op,
                             word_load(operands, size), word_load(operands + size, size));
        if (fetching)
            *record = old;
    }

    struct records records = {0, actual.records, count, stride, words, payload_size};
    if (atomic)
        apply_atomic(&records, actual.table, type, op, fetching);
    else
        assert_int_equal(apply_plain(&records, actual.table, ELEMENTS - 1, type, op, fetching),
                         good);
    if (memcmp(&actual, &wanted, sizeof wanted) != 0)
        fail_msg("type %d, op %d, fetching %d, atomic %d, %zu of %zu records", type, op, fetching,
                 atomic, good, count);
}

static void check_every_loop(size_t count, size_t good)
{
    for (peal_type type = PEAL_INT32; type <= PEAL_FLOAT; type++) {
        for (peal_op op = PEAL_PUT; op <= PEAL_COMPARE_SWAP; op++) {
            for (int atomic = 0; atomic <= (good == count) && word_op_exists(type, op); atomic++) {
                check_run(type, op, false, atomic, count, good);
                if (!atomic || op != PEAL_PUT) /* an atomic put fetches nothing */
                    check_run(type, op, true, atomic, count, good);
            }
        }
    }
}

TEST(runs_of_every_length_match)
{
    for (size_t count = 1; count <= MAX_RECORDS; count++)
        check_every_loop(count, count);
}

TEST(a_bad_index_stops_the_run)
{
    for (size_t good = 0; good < MAX_RECORDS - 1; good++)
        check_every_loop(MAX_RECORDS - good % 2, good);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_of_every_length_match),
        cmocka_unit_test(a_bad_index_stops_the_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

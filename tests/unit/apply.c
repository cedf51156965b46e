/* The loops that apply records and columns, against one word operation for each record. */
#include "batch/apply.h"

#include "harness/unit.h"

#define ELEMENTS 8
#define MAX_RECORDS (2 * PREFETCH_DISTANCE + 3)

enum loop {
    PLAIN,
    ATOMIC,
    CACHED,
    LOOPS
};

struct form {
    enum loop loop;
    peal_type type;
    peal_op op;
    bool fetching;
};

static uint64_t seed = 1;

/* Few values, of both signs, so that compare-swaps hit and signed order matters. Some are the least
 * that `size` bytes can hold. */
static uint64_t draw(peal_type type, size_t size)
{
    int64_t number = (int64_t)(random_next(&seed) % 6) - 3;
    union word word = {.i64 = number == -3 ? INT64_MIN >> (64 - 8 * size) : number};
    if (type == PEAL_DOUBLE)
        word.f64 = (double)number;
    else if (type == PEAL_FLOAT)
        word.f32 = (float)number;
    return word_size(type) == 4 ? (uint32_t)word.bits : word.bits;
}

/* Record number `good` is out of range, if there is one. The atomic form counts in bytes. */
static void check_records(struct form form, size_t count, size_t good)
{
    peal_type type = form.type;
    peal_op op = form.op;
    bool fetching = form.fetching, atomic = form.loop == ATOMIC;
    size_t size = word_size(type), scale = atomic ? size : 1, words = fetching && !atomic ? 2 : 1;
    size_t payload_size = word_operand_count(op) * size,
           stride = record_size(words, payload_size) / 8;
    struct {
        uint64_t table[ELEMENTS + 1], records[(MAX_RECORDS + 1) * 4];
    } actual = {0}, wanted;
    for (size_t i = 0; i < ELEMENTS; i++)
        word_store((char *)actual.table + i * size, size, draw(type, size));
    for (size_t i = 0; i < count; i++) {
        uint64_t wild = count % 2 ? ELEMENTS : UINT64_MAX, *record = &actual.records[i * stride];
        record[0] = i == good ? wild : random_next(&seed) % ELEMENTS * scale;
        for (size_t at = 0; at < payload_size; at += size)
            word_store((char *)&record[words] + at, size, draw(type, size));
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

static size_t apply(struct form form, const struct columns *columns, void *table)
{
    if (form.loop == CACHED) {
        apply_cached(columns, table, form.type, form.op, 4096);
        return columns->count;
    }
    if (form.loop == ATOMIC)
        return apply_columns_atomic(columns, word_size(form.type), table, ELEMENTS - 1, form.type,
                                    form.op);
    return apply_columns(columns, table, ELEMENTS - 1, form.type, form.op);
}

/* Record number `good` is out of range, if there is one. The sizes of the fields are drawn. The
 * records have only the slack that is promised, so that a sanitizer sees a read beyond it. */
static void check_columns(struct form form, size_t count, size_t good)
{
    size_t size = word_size(form.type), operands = word_operand_count(form.op);
    size_t index_size = form.loop == CACHED ? 2 : 2U << random_next(&seed) % 3;
    bool narrows = operands == 1 && word_is_integer(form.type);
    bool shared = operands == 1 && random_next(&seed) % 4 == 0;
    size_t width = narrows && !shared ? size_min(2U << random_next(&seed) % 3, size) : size;
    size_t stride = index_size + (shared ? 0 : operands * width),
           total = count * stride + 2 * COLUMNS_SLACK;
    char *block = malloc(total);
    assert_non_null(block);
    char *records = (char *)memset(block, 0xa5, total) + COLUMNS_SLACK;

    struct {
        uint64_t table[ELEMENTS + 1], results[MAX_RECORDS + 1];
    } actual = {0}, wanted;
    for (size_t i = 0; i < ELEMENTS; i++)
        word_store((char *)actual.table + i * size, size, draw(form.type, size));
    wanted = actual;
    uint64_t values[2] = {0};
    char one_operand[COLUMNS_SLACK + sizeof values] = {0};
    char *first_operand = shared ? one_operand + COLUMNS_SLACK : records + index_size;
    for (size_t i = 0; i < count; i++) {
        uint64_t wild = count % 2 ? ELEMENTS : UINT64_MAX;
        uint64_t index = i == good ? wild : random_next(&seed) % ELEMENTS;
        memcpy(records + i * stride, &index, index_size);
        for (size_t j = 0; j < operands && (i == 0 || !shared); j++) {
            values[j] = draw(form.type, width);
            memcpy(first_operand + i * stride + j * width, &values[j], width);
        }
        if (i >= good)
            continue;
        uint64_t old = word_apply_plain((char *)wanted.table + index * size, form.type, form.op,
                                        values[0], values[1]);
        if (form.fetching)
            word_store((char *)wanted.results + i * size, size, old);
    }

    struct columns columns = {.count = count,
                              .indices = records,
                              .index_stride = stride,
                              .index_mask = UINT64_MAX >> (64 - 8 * index_size),
                              .results = form.fetching ? (char *)actual.results : NULL};
    columns_set_operands(&columns, first_operand, shared ? 0 : stride,
                         operands ? operands * width : size, form.type);
    assert_int_equal(apply(form, &columns, actual.table), good);
    free(block);
    if (memcmp(&actual, &wanted, sizeof wanted) != 0)
        fail_msg("loop %d, type %d, op %d, fetching %d, sizes %zu and %zu, %zu of %zu records",
                 form.loop, form.type, form.op, form.fetching, index_size, width, good, count);
}

static void check_form(struct form form, size_t count, size_t good)
{
    /* A cached loop has room for any index, and has results only for a get. */
    if (form.loop == CACHED ? good == count && form.fetching == (form.op == PEAL_GET)
                            : form.fetching || form.op != PEAL_GET)
        check_columns(form, count, good);
    /* apply_atomic takes checked indices, and its put fetches nothing. */
    bool suits_atomic = good == count && !(form.fetching && form.op == PEAL_PUT);
    if (count && (form.loop == PLAIN || (form.loop == ATOMIC && suits_atomic)))
        check_records(form, count, good);
}

static void check_every_loop(size_t count, size_t good)
{
    for (peal_type type = PEAL_INT32; type <= PEAL_FLOAT; type++)
        for (peal_op op = PEAL_PUT; op <= PEAL_COMPARE_SWAP; op++)
            for (enum loop loop = PLAIN; loop < LOOPS && word_op_exists(type, op); loop++)
                for (int fetching = 0; fetching < 2; fetching++)
                    check_form((struct form){loop, type, op, fetching}, count, good);
}

TEST(runs_of_every_length_match)
{
    for (size_t count = 0; count <= MAX_RECORDS; count++)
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

/* Writing batches, and reading them back, whole or damaged. */
#include "batch/batch.h"

#include "harness/unit.h"

#define HEADER 16
#define CAPACITY 1024

struct shape {
    uint64_t key;
    size_t words, payload_size;
};

/* Fills every word of the record with `number`. */
static bool append(struct batch_writer *writer, struct shape shape, uint64_t number)
{
    if (!batch_select(writer, shape.key, shape.words, shape.payload_size))
        return false;
    uint64_t *record = batch_claim(writer);
    assert_non_null(record);
    for (size_t i = 0; i < shape.words + (shape.payload_size + 7) / 8; i++)
        record[i] = number;
    return true;
}

static void expect_records(struct buffer *batch, const struct shape *shapes, size_t count)
{
    struct batch_reader reader = batch_read(batch, HEADER);
    struct records records;
    size_t number = 0;
    while (batch_next(&reader, &records)) {
        struct shape shape = {records.key, records.words, records.payload_size};
        if (number > 0) /* like records share a run */
            assert_memory_not_equal(&shape, &shapes[number - 1], sizeof shape);
        for (size_t i = 0; i < records.count; i++, number++) {
            assert_true(number < count);
            assert_memory_equal(&shape, &shapes[number], sizeof shape);
            for (size_t word = 0; word < records.stride; word++)
                assert_int_equal(records.first[i * records.stride + word], number);
        }
    }
    assert_true(batch_ended(&reader));
    assert_int_equal(number, count);
}

TEST(records_come_back_as_written)
{
    uint64_t seed = 1;
    for (int round = 0; round < 500; round++) {
        struct shape shapes[CAPACITY / 8], shape = {0, 1, 0};
        struct batch_writer writer;
        size_t count = 0, capacity = 64 + 8 * (random_next(&seed) % (CAPACITY / 8 - 8));
        batch_begin(&writer, capacity, HEADER);
        while (append(&writer, shape, count)) {
            shapes[count++] = shape;
            uint64_t bits = random_next(&seed), key = bits / 4 % 3;
            if (bits % 4 == 0)
                shape = (struct shape){key, 1 + key, bits / 12 % 20};
        }
        struct buffer *batch = batch_finish(&writer);
        assert_true(batch->size <= capacity);
        assert_true(batch->size + sizeof(struct run) +
                        record_size(shape.words, shape.payload_size) >
                    capacity);
        expect_records(batch, shapes, count);
        buffer_put(batch);
    }
}

TEST(an_idle_writer_takes_nothing)
{
    struct batch_writer writer = {0};
    assert_false(batch_select(&writer, 0, 1, 0));
    batch_begin(&writer, CAPACITY, HEADER);
    struct buffer *batch = batch_finish(&writer);
    expect_records(batch, NULL, 0);
    buffer_put(batch);
    assert_false(batch_select(&writer, 0, 1, 0));
}

TEST(a_charge_fills_the_batch_sooner)
{
    for (size_t shrink = 0; shrink <= 2 * CAPACITY; shrink += 64) {
        struct batch_writer writer;
        batch_begin(&writer, CAPACITY, HEADER);
        assert_true(batch_select(&writer, 1, 1, 8));
        batch_shrink(&writer, shrink);
        size_t room = CAPACITY - HEADER - sizeof(struct run), count = 0;
        while (count < CAPACITY && batch_claim(&writer))
            count++;
        assert_int_equal(count, (room - size_min(shrink, room)) / 16);
        buffer_put(batch_finish(&writer));
    }
}

/* Two runs, each of one 16-byte record. */
static struct buffer *two_runs(void)
{
    struct batch_writer writer;
    batch_begin(&writer, HEADER + 2 * (sizeof(struct run) + 16), HEADER);
    assert_true(append(&writer, (struct shape){1, 1, 8}, 0));
    assert_true(append(&writer, (struct shape){2, 1, 8}, 1));
    return batch_finish(&writer);
}

static void expect_reading(struct buffer *batch, size_t good_runs, bool well_formed)
{
    struct batch_reader reader = batch_read(batch, HEADER);
    struct records records;
    for (size_t i = 0; i < good_runs; i++)
        assert_true(batch_next(&reader, &records));
    assert_false(batch_next(&reader, &records));
    assert_int_equal(batch_ended(&reader), well_formed);
    buffer_put(batch);
}

TEST(a_run_that_does_not_add_up_is_refused)
{
    static const struct run damaged[] = {
        {.size = 0, .payload_size = 8, .words = 1},
        {.size = 8, .payload_size = 8, .words = 1},
        {.size = 32, .payload_size = 8, .words = 1},
        {.size = UINT32_MAX - 15, .payload_size = 8, .words = 1},
        {.size = 16, .payload_size = 0, .words = 0},
        {.size = 16, .payload_size = 16, .words = 0},
        {.size = 16, .payload_size = 0, .words = UINT16_MAX},
        {.size = 16, .payload_size = UINT16_MAX, .words = 1},
    };
    for (size_t i = 0; i < COUNT_OF(damaged); i++) {
        struct buffer *batch = two_runs();
        memcpy(batch->data + HEADER + sizeof(struct run) + 16, &damaged[i], sizeof damaged[i]);
        expect_reading(batch, 1, false);
    }
}

TEST(a_truncated_batch_is_refused)
{
    size_t run_size = sizeof(struct run) + 16;
    for (uint32_t size = 0; size <= HEADER + 2 * run_size; size++) {
        struct buffer *batch = two_runs();
        batch->size = size;
        if (size < HEADER)
            expect_reading(batch, 0, false);
        else
            expect_reading(batch, (size - HEADER) / run_size, (size - HEADER) % run_size == 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(records_come_back_as_written),
        cmocka_unit_test(an_idle_writer_takes_nothing),
        cmocka_unit_test(a_charge_fills_the_batch_sooner),
        cmocka_unit_test(a_run_that_does_not_add_up_is_refused),
        cmocka_unit_test(a_truncated_batch_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

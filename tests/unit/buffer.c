/* The buffer pool and its queues. */
#include "base/buffer.h"

#include "harness/unit.h"

TEST(every_size_fits)
{
    for (size_t size = 0; size <= BUFFER_MAX; size++) {
        struct buffer *buffer = buffer_get(size);
        assert_int_equal(buffer->size, size);
        assert_in_range(buffer->capacity, size, BUFFER_MAX);
        assert_int_equal((uintptr_t)buffer->data % 16, 0);
        if (size)
            buffer->data[buffer->capacity - 1] = 1; /* AddressSanitizer judges this */
        buffer_put(buffer);
    }
    buffer_pool_release();
}

TEST(a_large_buffer_is_reused)
{
    struct buffer *first = buffer_get(5000);
    first->note = 77;
    buffer_put(first);
    struct buffer *second = buffer_get(6000);
    assert_ptr_equal(second, first);
    assert_int_equal(second->note, 77);
    assert_int_equal(second->size, 6000);
    buffer_put(second);
    buffer_pool_release();
}

static void push_numbered(struct buffer_queue *queue, uint64_t number)
{
    struct buffer *buffer = buffer_get(8);
    buffer->note = number;
    buffer_queue_push(queue, buffer);
}

TEST(a_queue_keeps_order)
{
    struct buffer_queue queue = {0};
    uint64_t seed = 1, pushed = 0, popped = 0;
    for (int step = 0; step < 10000; step++) {
        if (random_next(&seed) % 5 < 2) {
            push_numbered(&queue, pushed++);
        } else if (popped == pushed) {
            assert_null(buffer_queue_pop(&queue));
        } else {
            struct buffer *buffer = buffer_queue_pop(&queue);
            assert_int_equal(buffer->note, popped++);
            buffer_put(buffer);
        }
    }
    buffer_queue_discard(&queue);
    assert_null(buffer_queue_pop(&queue));
}

TEST(a_taken_queue_is_independent)
{
    struct buffer_queue queue = {0};
    push_numbered(&queue, 1);
    struct buffer_queue taken = buffer_queue_take(&queue);
    assert_null(queue.first);
    push_numbered(&queue, 2);
    push_numbered(&taken, 3);
    assert_int_equal(queue.first->note, 2);
    assert_null(queue.first->next);
    assert_int_equal(taken.first->note, 1);
    assert_int_equal(taken.first->next->note, 3);
    buffer_queue_discard(&queue);
    buffer_queue_discard(&taken);
}

static void hold_and_return(int thread, void *unused)
{
    (void)unused;
    uint64_t seed = (uint64_t)thread << 32;
    struct buffer *held[64];
    for (int round = 0; round < 300; round++) {
        for (size_t i = 0; i < COUNT_OF(held); i++) {
            held[i] = buffer_get(random_next(&seed) % BUFFER_MAX);
            held[i]->note = (uintptr_t)&held[i];
        }
        for (size_t i = 0; i < COUNT_OF(held); i++) {
            CHECK(held[i]->note == (uintptr_t)&held[i]);
            buffer_put(held[i]);
        }
    }
}

TEST(threads_never_share_a_buffer)
{
    run_threads(4, hold_and_return, NULL);
    buffer_pool_release();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_size_fits),
        cmocka_unit_test(a_large_buffer_is_reused),
        cmocka_unit_test(a_queue_keeps_order),
        cmocka_unit_test(a_taken_queue_is_independent),
        cmocka_unit_test(threads_never_share_a_buffer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

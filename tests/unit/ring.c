/* The message ring. A message's size, kind and bytes all follow from its number. */
#include "ring/ring.h"

#include <pthread.h>
#include <sched.h>

#include "base/hash.h"
#include "harness/unit.h"

#define CAPACITY 1024
#define LINES (CAPACITY / CACHE_LINE)
#define LARGEST (CAPACITY - RING_HEADER)
#define MESSAGES 20000

static struct ring_end writer, reader;

static int open_ring(void **state)
{
    size_t size = sizeof(struct ring) + CAPACITY;
    *state = memset(aligned_alloc(CACHE_LINE, size), 0, size);
    writer = reader = (struct ring_end){.ring = *state, .capacity = CAPACITY};
    return 0;
}

static int close_ring(void **state)
{
    free(*state);
    return 0;
}

static size_t size_of(uint64_t number)
{
    return hash_mix(1, number) % (number % 16 ? 150 : LARGEST + 1);
}

/* Stages more than it publishes, now and then. */
static bool try_send(uint64_t number, size_t size)
{
    unsigned char *data = ring_stage(&writer, number % 7 == 6 ? size_min(2 * size, LARGEST) : size);
    if (!data)
        return false;
    for (size_t i = 0; i < size; i++)
        data[i] = (unsigned char)(number + i);
    ring_publish(&writer, size, (uint8_t)(number % 255));
    return true;
}

static bool try_receive(uint64_t number, size_t size)
{
    struct ring_message message;
    enum ring_result result = ring_peek(&reader, &message);
    if (result == RING_EMPTY)
        return false;
    assert_int_equal(result, RING_MESSAGE);
    assert_int_equal(message.size, size);
    assert_int_equal(message.kind, number % 255);
    for (size_t i = 0; i < size; i++)
        assert_int_equal(((const unsigned char *)message.data)[i], (unsigned char)(number + i));
    ring_consume(&reader, message.size);
    return true;
}

static void assert_empty(void)
{
    assert_int_equal(ring_peek(&reader, &(struct ring_message){0}), RING_EMPTY);
}

TEST(a_message_is_seen_from_publishing_until_consuming)
{
    assert_empty();
    void *data = ring_stage(&writer, 8);
    assert_empty();
    ring_publish(&writer, 8, 3);
    for (int look = 0; look < 2; look++) {
        struct ring_message message = {0};
        assert_int_equal(ring_peek(&reader, &message), RING_MESSAGE);
        assert_ptr_equal(message.data, data);
    }
    ring_consume(&reader, 8);
    assert_empty();
}

TEST(a_full_ring_refuses_until_there_is_room)
{
    for (uint64_t number = 0; number < LINES; number++)
        assert_true(try_send(number, 8));
    for (uint64_t number = 0; number < 3 * LINES; number++) {
        assert_false(try_send(number + LINES, 8));
        assert_true(try_receive(number, 8));
        assert_true(try_send(number + LINES, 8));
    }
}

TEST(the_largest_message_passes_from_every_position)
{
    for (size_t line = 0; line < LINES; line++) {
        for (size_t i = 0; i < line; i++)
            assert_true(try_send(0, 0) && try_receive(0, 0));
        if (!try_send(1, LARGEST)) {
            assert_empty(); /* passes the padding */
            assert_true(try_send(1, LARGEST));
        }
        assert_true(try_receive(1, LARGEST));
    }
}

static void run_random_traffic(void)
{
    uint64_t seed = 1, sent = 0, received = 0;
    for (int step = 0; step < 20 * MESSAGES && received < MESSAGES; step++) {
        if (random_next(&seed) % 2) {
            sent += try_send(sent, size_of(sent));
        } else {
            bool waiting = received < sent;
            assert_int_equal(try_receive(received, size_of(received)), waiting);
            received += waiting;
        }
    }
    assert_int_equal(received, MESSAGES);
}

TEST(messages_wrap_around_in_order)
{
    run_random_traffic();
}

TEST(stamps_wrap_around)
{
    uint64_t position = ((uint64_t)CACHE_LINE << 32) - 4 * CAPACITY;
    writer.position = writer.consumed = reader.position = position;
    writer.ring->consumed = position;
    run_random_traffic();
}

TEST(old_payload_never_passes_for_a_header)
{
    /* Record the real headers of a second lap, then start again and send them as payload. */
    unsigned char second_lap[CAPACITY];
    for (uint64_t number = 0; number < 2 * LINES; number++)
        assert_true(try_send(number, 0) && try_receive(number, 0));
    memcpy(second_lap, writer.ring->data, CAPACITY);
    close_ring(state);
    open_ring(state);

    memcpy(ring_stage(&writer, LARGEST), second_lap + RING_HEADER, LARGEST);
    ring_publish(&writer, LARGEST, 0);
    ring_consume(&reader, LARGEST);
    for (uint64_t number = 0; number < LINES; number++) {
        assert_empty();
        assert_true(try_send(number, 0) && try_receive(number, 0));
    }
}

TEST(a_size_past_the_edge_is_corrupt)
{
    assert_true(try_send(0, 0) && try_receive(0, 0));
    ring_publish(&writer, LARGEST, 0); /* unstaged, so it starts a line too late to fit */
    assert_int_equal(ring_peek(&reader, &(struct ring_message){0}), RING_CORRUPT);
}

static void *send_all(void *unused)
{
    for (uint64_t number = 0; number < MESSAGES; number++)
        while (!try_send(number, size_of(number)))
            sched_yield();
    return unused;
}

TEST(messages_pass_between_threads)
{
    pthread_t sender;
    assert_int_equal(pthread_create(&sender, NULL, send_all, NULL), 0);
    for (uint64_t number = 0; number < MESSAGES; number++)
        while (!try_receive(number, size_of(number)))
            sched_yield();
    assert_int_equal(pthread_join(sender, NULL), 0);
    assert_empty();
}

#define WITH_RING(test) cmocka_unit_test_setup_teardown(test, open_ring, close_ring)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_RING(a_message_is_seen_from_publishing_until_consuming),
        WITH_RING(a_full_ring_refuses_until_there_is_room),
        WITH_RING(the_largest_message_passes_from_every_position),
        WITH_RING(messages_wrap_around_in_order),
        WITH_RING(stamps_wrap_around),
        WITH_RING(old_payload_never_passes_for_a_header),
        WITH_RING(a_size_past_the_edge_is_corrupt),
        WITH_RING(messages_pass_between_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

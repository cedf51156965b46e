/* Many threads against a controller that reorders and delays. Every queue's counters wrap after
 * two laps. An argument multiplies the rounds, for a long run. */
#include "support.h"

static unsigned scale = 1;

static void shuffle(unsigned threads, unsigned n_queues, uint32_t depth, unsigned rounds,
                    unsigned blocks)
{
    peal_device *device = open_shuffler((size_t)threads * blocks * BLOCK, 32 * BLOCK, NULL);
    peal_queue *queues[4];
    for (unsigned i = 0; i < n_queues; i++)
        queues[i] = new_queue(device, depth, 0);
    rounds *= scale;
    uint64_t commands =
        run_traffic(&(struct traffic){device, queues, n_queues, threads, rounds, blocks});
    assert_int_equal(commands, 4 * threads * rounds);
    assert_int_equal(shuffler_served, 3 * threads * rounds); /* the rest lay past the end */
    assert_true(shuffler_reordered || depth == 1);
    for (unsigned i = 0; i < n_queues; i++)
        assert_true(queues[i]->state.tickets < commands);
    assert_ok(peal_device_close(device));
}

TEST(a_thousand_threads_share_a_queue)
{
    shuffle(1000, 1, 100, 1, 2);
}

TEST(many_threads_share_depth_two)
{
    shuffle(MANY_THREADS, 1, 2, 1, 1);
}

TEST(a_ring_of_two_slots_works)
{
    shuffle(16, 1, 1, 40, 2);
}

TEST(several_pairs_take_page_lists)
{
    shuffle(16, 4, 7, 40, 32);
}

TEST(a_long_command_runs_in_pieces)
{
    const size_t size = 200 * BLOCK;
    peal_device *device = open_shuffler(size, 32 * BLOCK, NULL);
    peal_queue *queue = new_queue(device, 1, 0);
    peal_buffer part = peal_buffer_part(new_buffer(device, size), 3 * BLOCK, size - 3 * BLOCK);
    assert_ok(peal_queue_read(queue, BLOCK, part, NULL));
    assert_true(disk_holds(part.data, BLOCK, part.size, 0));
    assert_int_equal(count(queue).commands, 7);
    assert_int_equal(peal_queue_read(queue, 150 * BLOCK, part, NULL), PEAL_ERR_DEVICE);
    assert_int_equal(count(queue).commands, 9);
    assert_ok(peal_device_close(device));
}

struct readers {
    peal_queue *queue;
    peal_buffer buffer;
    _Atomic unsigned time_outs;
};

/* Reuses one block for reads from different places, so a late transfer would show. */
static const char *read_with_short_timeout(void *shared, unsigned number)
{
    struct readers *readers = shared;
    peal_buffer part = peal_buffer_part(readers->buffer, number * BLOCK, BLOCK);
    for (uint64_t round = 0; round < 300 * scale; round++) {
        uint64_t offset = (round + number) % 64 * BLOCK;
        peal_status status = peal_queue_read(readers->queue, offset, part, NULL);
        readers->time_outs += status == PEAL_ERR_TIMEOUT;
        if (status == PEAL_ERR_TIMEOUT || status == PEAL_ERR_IN_USE)
            nanosleep(&(struct timespec){0, 100 * MICROSECOND}, NULL);
        else if (status != PEAL_OK || !disk_holds(part.data, offset, BLOCK, 0))
            return "a read has another's data or status";
    }
    return NULL;
}

TEST(time_outs_that_race_with_completions_lose_no_identifier)
{
    peal_device *device = open_shuffler(64 * BLOCK, 32 * BLOCK, NULL);
    struct readers readers = {new_queue(device, 8, 100 * MICROSECOND),
                              .buffer = new_buffer(device, 16 * BLOCK)};
    group_join(group_start(16, read_with_short_timeout, &readers));
    assert_true(readers.time_outs > 0);
    while (peal_buffer_test(device, readers.buffer) == PEAL_PENDING ||
           readers.queue->state.head_combining)
        sleep_briefly();
    assert_int_equal(readers.queue->state.vacant[0], 0xff);
    assert_int_equal(readers.queue->state.abandoned, 0);
    assert_int_equal(count(readers.queue).strays, 0);
    assert_ok(peal_device_close(device));
}

TEST(a_queue_outlives_a_command_that_the_controller_keeps)
{
    peal_device *device = open_shuffler(BLOCK, 32 * BLOCK, NULL);
    peal_queue *queue = new_queue(device, 8, 5 * MILLISECOND);
    peal_buffer buffer = new_buffer(device, BLOCK);
    shuffler_stopped = true;
    assert_int_equal(peal_queue_read(queue, 0, buffer, NULL), PEAL_ERR_TIMEOUT);
    while (!shuffler_fetched)
        sleep_briefly();
    assert_int_equal(peal_device_close(device), PEAL_ERR_TIMEOUT);
    assert_int_equal(peal_buffer_free(device, buffer), PEAL_ERR_IN_USE);
    shuffler_stopped = false;
    assert_ok(peal_queue_destroy(queue));
    assert_true(disk_holds(buffer.data, 0, BLOCK, 0));
    assert_ok(peal_device_close(device));
}

struct competitors {
    peal_queue *queue;
    _Atomic unsigned satisfied;
};

/* No thread stops until each has had some turns. The first never waits for room. */
static const char *compete(void *shared, unsigned number)
{
    struct competitors *competitors = shared;
    peal_command flush = {.opcode = PEAL_COMMAND_FLUSH};
    for (unsigned turns = 1; competitors->satisfied < 8; turns++) {
        peal_queue_request request;
        bool sent =
            number == 0 && peal_queue_submit(competitors->queue, &flush, &request) == PEAL_OK;
        if (sent ? peal_queue_wait(competitors->queue, &request, NULL)
                 : peal_queue_execute(competitors->queue, &flush, NULL))
            return "a flush failed";
        competitors->satisfied += turns == 200;
    }
    return NULL;
}

TEST(no_thread_starves)
{
    peal_device_options options = {sizeof options, .controller = PEAL_CONTROLLER_NULL};
    peal_device *device;
    assert_ok(peal_device_open(NULL, &options, &device));
    struct competitors competitors = {.queue = new_queue(device, 1, 0)};
    group_join(group_start(8, compete, &competitors));
    assert_ok(peal_device_close(device));
}

int main(int argc, char **argv)
{
    if (argc > 1)
        scale = strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(many_threads_share_depth_two),
        cmocka_unit_test(a_ring_of_two_slots_works),
        cmocka_unit_test(several_pairs_take_page_lists),
        cmocka_unit_test(a_long_command_runs_in_pieces),
        cmocka_unit_test(time_outs_that_race_with_completions_lose_no_identifier),
        cmocka_unit_test(a_queue_outlives_a_command_that_the_controller_keeps),
        cmocka_unit_test(no_thread_starves),
        /* Last, since ThreadSanitizer stays slow once it has seen so many threads. */
        cmocka_unit_test(a_thousand_threads_share_a_queue),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

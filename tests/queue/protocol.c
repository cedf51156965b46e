/* The protocol step by step, against a controller that the test plays. */
#include "queue/backoff.h"
#include "queue/nvme.h"
#include "support.h"

#define LONG_TIMEOUT (60 * SECOND)

static peal_device *device;
static peal_queue *queue;
static peal_buffer buffer;

static int set_up(void **state)
{
    (void)state;
    device = open_manual(NULL);
    buffer = new_buffer(device, 1000 * BLOCK);
    return 0;
}

/* Nobody answers a closing queue's flush, so the close must fail if any queue has been used. */
static int tear_down(void **state)
{
    (void)state;
    bool used = false;
    for (const peal_queue *each = device->queues; each; each = each->next)
        used |= each->state.tickets != 0 - 2 * each->state.slots || each->state.commands;
    manual_reset(device);
    return peal_device_close(device) != (used ? PEAL_ERR_DEVICE : PEAL_OK);
}

static peal_command read_of(uint64_t block, uint32_t flags)
{
    return (peal_command){PEAL_COMMAND_READ, flags, block * BLOCK,
                          peal_buffer_part(buffer, block * BLOCK, BLOCK)};
}

static peal_queue_request submit(uint64_t block, uint32_t flags)
{
    peal_command command = read_of(block, flags);
    peal_queue_request request;
    assert_ok(peal_queue_submit(queue, &command, &request));
    return request;
}

TEST(an_sqe_has_the_layout_of_nvme)
{
    queue = new_queue(device, 4, LONG_TIMEOUT);
    peal_command command = {PEAL_COMMAND_WRITE, 0, UINT64_C(0x1122334455) * BLOCK,
                            peal_buffer_part(buffer, BLOCK, 3 * BLOCK)};
    peal_queue_request request;
    assert_ok(peal_queue_submit(queue, &command, &request));
    struct pealq_sqe sqe = manual_fetch(queue);
    uint64_t address = (uintptr_t)command.buffer.data;
    const uint32_t dwords[16] = {
        [0] = 0x01 | sqe.id << 16, [1] = 1,     [6] = address, [7] = address >> 32,
        [10] = 0x22334455,         [11] = 0x11, [12] = 2};
    assert_memory_equal(&sqe, dwords, 64);

    peal_completion completion;
    assert_int_equal(peal_queue_test(queue, &request, &completion), PEAL_PENDING);
    manual_post(queue, sqe.id, 0x4281, 77); /* with "do not retry" */
    assert_int_equal(peal_queue_test(queue, &request, &completion), PEAL_ERR_DEVICE);
    assert_int_equal(completion.status, PEAL_NVME_READ_ERROR);
    assert_int_equal(completion.result, 77);
}

TEST(a_batch_takes_one_doorbell_each_way_across_the_wrap)
{
    queue = new_queue(device, 7, LONG_TIMEOUT);
    uint32_t start = queue->state.tickets;
    for (uint64_t lap = 1; lap <= 10; lap++) {
        peal_queue_request requests[7], extra;
        for (unsigned i = 0; i < 7; i++) {
            assert_int_equal(manual_waiting(queue), 0);
            requests[i] = submit(i, i < 6 ? PEAL_SUBMIT_MORE : 0);
        }
        assert_int_equal(peal_queue_submit(queue, &(peal_command){0}, &extra), PEAL_ERR_FULL);
        struct pealq_sqe sq[7];
        for (unsigned i = 0; i < 7; i++)
            sq[i] = manual_fetch(queue);
        for (unsigned i = 7; i--;)
            manual_post(queue, sq[i].id, 0, 100 + sq[i].words[0]);
        for (unsigned i = 0; i < 7; i++) {
            peal_completion completion;
            assert_ok(peal_queue_wait(queue, &requests[i], &completion));
            assert_int_equal(completion.result, 100 + i);
        }
        assert_int_equal(count(queue).doorbells, lap);
        assert_int_equal(queue->state.head_doorbells, lap);
    }
    assert_true(queue->state.tickets < start && queue->state.head < start);
}

TEST(a_request_ends_once_even_when_its_count_wraps)
{
    queue = new_queue(device, 1, LONG_TIMEOUT);
    queue->state.records[0].state = UINT32_MAX - 2 * (PEALQ_STAGE + 1) + 1;
    peal_queue_request stale = {0};
    for (int use = 0; use < 4; use++) {
        peal_queue_request request = submit(0, PEAL_SUBMIT_MORE);
        assert_int_equal(peal_queue_wait(queue, &stale, NULL), PEAL_ERR_HANDLE);
        assert_int_equal(peal_queue_test(queue, &request, NULL), PEAL_PENDING); /* and rings */
        manual_post(queue, manual_fetch(queue).id, 0, 0);
        assert_int_equal(peal_queue_wait(new_queue(device, 1, MILLISECOND), &request, NULL),
                         PEAL_ERR_HANDLE);
        stale = request;
        assert_ok(peal_queue_wait(queue, &request, NULL));
        assert_int_equal(peal_queue_wait(queue, &request, NULL), PEAL_ERR_HANDLE);
    }
}

TEST(completions_of_no_command_are_ignored)
{
    queue = new_queue(device, 7, LONG_TIMEOUT);
    peal_queue_request request = submit(0, 0);
    uint32_t id = manual_fetch(queue).id;
    manual_post(queue, 0xffff, 1, 0);
    manual_post(queue, (id + 1) % 7, 1, 0);
    manual_post(queue, id, 0, 0);
    manual_post(queue, id, 1, 0);
    assert_ok(peal_queue_wait(queue, &request, NULL));
    assert_int_equal(count(queue).strays, 3);
}

static const char *read_own_block(void *shared, unsigned number)
{
    (void)shared;
    peal_command command = read_of(number, 0);
    peal_completion completion;
    bool right =
        peal_queue_execute(queue, &command, &completion) == PEAL_OK && completion.result == number;
    return right ? NULL : "not this thread's completion";
}

/* Takes a ticket as a thread does that then loses its core. */
static struct pealq_sqe hold_a_slot(void)
{
    uint32_t id = 0;
    assert_true(pealq_claim(&queue->state, &id));
    struct pealq_sqe sqe =
        pealq_encode(&queue->state, id, &(peal_command){PEAL_COMMAND_FLUSH, .flags = 0});
    pealq_take_slot(&queue->state, id);
    return sqe;
}

TEST(threads_behind_an_unfinished_slot_sleep_and_share_its_doorbell)
{
    queue = new_queue(device, 64, LONG_TIMEOUT);
    struct pealq_sqe held = hold_a_slot();
    struct group *group = group_start(50, read_own_block, NULL);
    while (queue->sleepers < 50)
        sleep_briefly();
    assert_int_equal(manual_waiting(queue), 0);

    pealq_finish_slot(&queue->state, &held, true);
    assert_int_equal(manual_waiting(queue), 51);
    assert_int_equal(count(queue).doorbells, 1);
    while (manual_waiting(queue)) {
        struct pealq_sqe sqe = manual_fetch(queue);
        manual_post(queue, sqe.id, 0, sqe.words[0]);
    }
    backoff_serve_sleepers(queue);
    group_join(group);
}

TEST(a_command_that_leaves_its_doorbell_holds_up_nobody)
{
    queue = new_queue(device, 4, LONG_TIMEOUT);
    struct pealq_sqe held = hold_a_slot();
    submit(0, 0);
    assert_int_equal(manual_waiting(queue), 0);
    pealq_finish_slot(&queue->state, &held, false);
    assert_int_equal(manual_waiting(queue), 2);
}

static const char *expect_silence(void *shared, unsigned number)
{
    (void)shared;
    peal_command command = read_of(number, 0);
    peal_completion completion;
    if (peal_queue_execute(queue, &command, &completion) != PEAL_ERR_TIMEOUT)
        return "no time-out";
    return completion.cause == PEAL_CAUSE_SILENT ? NULL : peal_completion_string(&completion);
}

TEST(a_stopped_controller_times_out_every_waiter)
{
    queue = new_queue(device, 8, 50 * MILLISECOND);
    group_join(group_start(MANY_THREADS, expect_silence, NULL));
    assert_int_equal(count(queue).commands, 8);

    while (manual_waiting(queue))
        manual_post(queue, manual_fetch(queue).id, 0, 0);
    for (unsigned i = 0; i < 8; i++) /* it has come back, and so have the identifiers */
        submit(i, 0);
}

static peal_cause cause_of_time_out(void)
{
    peal_completion completion;
    uint64_t start = clock_now();
    assert_int_equal(peal_queue_flush(queue, &completion), PEAL_ERR_TIMEOUT);
    assert_true(clock_now() - start >= queue->state.timeout_ns);
    return completion.cause;
}

TEST(a_time_out_names_its_cause)
{
    queue = new_queue(device, 8, 5 * MILLISECOND);
    assert_int_equal(cause_of_time_out(), PEAL_CAUSE_SILENT);
    *queue->state.controller_status = PEALQ_READY | PEALQ_FATAL;
    assert_int_equal(cause_of_time_out(), PEAL_CAUSE_FAILED);
    *queue->state.controller_status = UINT32_MAX;
    assert_int_equal(cause_of_time_out(), PEAL_CAUSE_GONE);

    queue = new_queue(device, 2, 5 * MILLISECOND);
    hold_a_slot();
    assert_int_equal(cause_of_time_out(), PEAL_CAUSE_UNSENT);
    assert_int_equal(cause_of_time_out(), PEAL_CAUSE_UNSENT); /* now for want of room */

    queue = new_queue(device, 1, 5 * MILLISECOND);
    submit(0, 0);
    manual_post(queue, manual_fetch(queue).id, 0, 0);
    assert_int_equal(cause_of_time_out(), PEAL_CAUSE_UNENDED);
}

TEST(time_away_from_the_queue_causes_no_time_out)
{
    queue = new_queue(device, 2, LONG_TIMEOUT);
    peal_queue_request request = submit(0, 0);
    request.opaque[PEALQ_REQUEST_DEADLINE] = 1; /* as after a breakpoint */
    assert_int_equal(peal_queue_test(queue, &request, NULL), PEAL_PENDING);

    request.opaque[PEALQ_REQUEST_DEADLINE] = 1;
    manual_post(queue, manual_fetch(queue).id, 0, 0);
    assert_true(
        pealq_combine_enter(&queue->state.head_combining)); /* a reaper that has lost its core */
    assert_int_equal(peal_queue_test(queue, &request, NULL), PEAL_PENDING);
    queue->state.head_combining = 0;
    assert_ok(peal_queue_test(queue, &request, NULL));
}

/* QEMU's controller has only the smallest stride. */
TEST(doorbells_lie_a_stride_apart)
{
    new_queue(device, 1, LONG_TIMEOUT);
    queue = new_queue(device, 1, LONG_TIMEOUT);
    char *registers = buffer.data;
    nvme_place_doorbells(&(struct nvme){.vfio.registers = registers, .doorbell_stride = 64}, queue);
    submit(0, 0);
    assert_int_equal(registers[0x1000 + 4 * 64], 1);
    assert_ptr_equal(queue->state.head_doorbell, registers + 0x1000 + 5 * 64);
}

TEST(a_wait_for_room_rings_for_commands_that_were_left_unsent)
{
    queue = new_queue(device, 1, 5 * MILLISECOND);
    submit(0, PEAL_SUBMIT_MORE);
    assert_int_equal(cause_of_time_out(), PEAL_CAUSE_SILENT);
    assert_int_equal(manual_waiting(queue), 1);
}

TEST(a_timed_out_command_keeps_its_identifier_and_its_buffer)
{
    peal_queue *other = new_queue(device, 2, LONG_TIMEOUT);
    queue = new_queue(device, 2, 5 * MILLISECOND);
    peal_queue_request request = submit(1, 0), again;
    uint32_t lost = manual_fetch(queue).id;
    peal_status status;
    while ((status = peal_queue_test(queue, &request, NULL)) == PEAL_PENDING)
        sleep_briefly();
    assert_int_equal(status, PEAL_ERR_TIMEOUT);
    assert_int_equal(peal_queue_wait(queue, &request, NULL), PEAL_ERR_HANDLE);

    peal_command same = read_of(1, 0);
    assert_int_equal(peal_queue_submit(queue, &same, &again), PEAL_ERR_IN_USE);
    assert_int_equal(peal_queue_read(other, 0, buffer, NULL), PEAL_ERR_IN_USE);
    assert_int_equal(peal_buffer_test(device, same.buffer), PEAL_PENDING);
    assert_int_equal(peal_buffer_free(device, buffer), PEAL_ERR_IN_USE);
    for (unsigned i = 0; i < 10; i++) {
        request = submit(i % 2 * 2, 0); /* the blocks on either side */
        uint32_t id = manual_fetch(queue).id;
        assert_int_not_equal(id, lost);
        manual_post(queue, id, 0, 0);
        assert_ok(peal_queue_wait(queue, &request, NULL));
    }

    manual_post(queue, lost, 0, 0);
    assert_ok(peal_buffer_test(device, buffer));
    submit(1, 0);
    submit(2, 0);
    assert_int_equal(peal_buffer_free(device, buffer), PEAL_ERR_IN_USE);
    manual_reset(device);
    assert_int_equal(peal_queue_destroy(queue), PEAL_ERR_DEVICE);
    assert_ok(peal_buffer_free(device, buffer));
}

static peal_status submit_to(peal_queue *target, peal_opcode opcode, uint64_t block, size_t blocks)
{
    peal_command command = {opcode, 0, block * BLOCK, new_buffer(device, blocks * BLOCK)};
    return peal_queue_submit(target, &command, &(peal_queue_request){0});
}

TEST(no_write_is_taken_that_a_timed_out_one_could_undo)
{
    peal_queue *queues[] = {new_queue(device, 16, LONG_TIMEOUT),
                            new_queue(device, 16, MILLISECOND)};
    queue = queues[1];
    assert_int_equal(peal_queue_write(queue, 10 * BLOCK, new_buffer(device, 4 * BLOCK), NULL),
                     PEAL_ERR_TIMEOUT);
    assert_int_equal(peal_queue_read(queue, 0, new_buffer(device, BLOCK), NULL), PEAL_ERR_TIMEOUT);
    for (size_t i = 0; i < COUNT_OF(queues); i++) {
        assert_int_equal(submit_to(queues[i], PEAL_COMMAND_WRITE, 8, 3), PEAL_ERR_IN_USE);
        assert_int_equal(submit_to(queues[i], PEAL_COMMAND_WRITE, 13, 1), PEAL_ERR_IN_USE);
        assert_int_equal(submit_to(queues[i], PEAL_COMMAND_WRITE, 1, 20), PEAL_ERR_IN_USE);
        assert_ok(submit_to(queues[i], PEAL_COMMAND_WRITE, 0, 10));
        assert_ok(submit_to(queues[i], PEAL_COMMAND_WRITE, 14, 1));
        assert_ok(submit_to(queues[i], PEAL_COMMAND_READ, 10, 1));
    }
    manual_post(queue, manual_fetch(queue).id, 0, 0);
    assert_ok(submit_to(queues[0], PEAL_COMMAND_WRITE, 10, 4));
}

TEST(testing_a_buffer_rings_for_a_command_that_was_left_unsent)
{
    queue = new_queue(device, 2, LONG_TIMEOUT);
    submit(0, PEAL_SUBMIT_MORE);
    assert_int_equal(peal_buffer_test(device, buffer), PEAL_PENDING);
    manual_post(queue, manual_fetch(queue).id, 0, 0);
    assert_ok(peal_buffer_test(device, buffer));
}

TEST(bad_commands_are_refused_and_send_nothing)
{
    queue = new_queue(device, 2, LONG_TIMEOUT);
    peal_device *stranger = open_manual(NULL);
    peal_buffer large = new_buffer(device, QUEUE_MAX_TRANSFER + BLOCK);
    const struct {
        peal_status status;
        peal_command command;
    } cases[] = {
        {PEAL_ERR_ARGUMENT, {PEAL_COMMAND_READ | PEAL_COMMAND_WRITE, 0, 0, buffer}},
        {PEAL_ERR_ARGUMENT, {PEAL_COMMAND_READ, 2, 0, buffer}},
        {PEAL_ERR_ARGUMENT, {PEAL_COMMAND_READ, 0, 0, peal_buffer_part(buffer, 0, 0)}},
        {PEAL_ERR_ALIGNMENT, {PEAL_COMMAND_READ, 0, 1, buffer}},
        {PEAL_ERR_ALIGNMENT, {PEAL_COMMAND_READ, 0, 0, peal_buffer_part(buffer, 0, 100)}},
        {PEAL_ERR_ALIGNMENT, {PEAL_COMMAND_READ, 0, 0, peal_buffer_part(buffer, 8, BLOCK)}},
        {PEAL_ERR_ADDRESS, {PEAL_COMMAND_READ, 0, 0, peal_buffer_part(buffer, BLOCK, buffer.size)}},
        {PEAL_ERR_ADDRESS, {PEAL_COMMAND_READ, 0, 0, peal_buffer_part(buffer, -BLOCK, BLOCK)}},
        {PEAL_ERR_ADDRESS, {PEAL_COMMAND_READ, 0, 0, peal_buffer_part(buffer, BLOCK, -BLOCK)}},
        {PEAL_ERR_ADDRESS, {PEAL_COMMAND_READ, 0, 0, {.data = buffer.data, .size = BLOCK}}},
        {PEAL_ERR_ADDRESS, {PEAL_COMMAND_READ, 0, 0, new_buffer(stranger, BLOCK)}},
        {PEAL_ERR_LIMIT, {PEAL_COMMAND_READ, 0, 0, large}},
    };
    peal_queue_request request;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(peal_queue_submit(queue, &cases[i].command, &request), cases[i].status);
    assert_int_equal(peal_queue_submit(queue, NULL, &request), PEAL_ERR_ARGUMENT);
    assert_int_equal(peal_queue_submit(queue, &(peal_command){0}, NULL), PEAL_ERR_ARGUMENT);
    assert_int_equal(peal_queue_flush(NULL, NULL), PEAL_ERR_ARGUMENT);
    assert_int_equal(peal_queue_wait(queue, NULL, NULL), PEAL_ERR_ARGUMENT);
    assert_int_equal(manual_waiting(queue), 0);
    assert_ok(peal_device_close(stranger));
}

TEST(bad_options_are_refused_and_longer_ones_taken)
{
    struct {
        peal_queue_options known;
        uint64_t later;
    } options = {.known = {.size = sizeof options}};
    assert_ok(peal_queue_create(device, &options.known, &queue));
    options.later = 1;
    assert_int_equal(peal_queue_create(device, &options.known, &queue), PEAL_ERR_ARGUMENT);
    options.known = (peal_queue_options){0};
    assert_int_equal(peal_queue_create(device, &options.known, &queue), PEAL_ERR_ARGUMENT);
    options.known = (peal_queue_options){sizeof options.known, .flags = PEAL_QUEUE_GPU};
    assert_int_equal(peal_queue_create(device, &options.known, &queue), PEAL_ERR_ARGUMENT);
    options.known = (peal_queue_options){sizeof options.known, .timeout_ns = -1};
    assert_int_equal(peal_queue_create(device, &options.known, &queue), PEAL_ERR_ARGUMENT);
    options.known = (peal_queue_options){sizeof options.known, .timeout_ns = INT64_MAX};
    assert_ok(peal_queue_create(device, &options.known, &queue));
    peal_queue_request request = submit(0, 0);
    assert_int_equal(peal_queue_test(queue, &request, NULL), PEAL_PENDING);
    assert_int_equal(peal_queue_test(queue, &request, NULL), PEAL_PENDING);
    manual_reset(device);
    assert_int_equal(peal_queue_destroy(queue), PEAL_ERR_DEVICE);
    options.known = (peal_queue_options){sizeof options.known, .depth = UINT32_MAX};
    assert_int_equal(peal_queue_create(device, &options.known, &queue), PEAL_ERR_LIMIT);

    assert_int_equal(peal_buffer_free(device, peal_buffer_part(buffer, BLOCK, BLOCK)),
                     PEAL_ERR_ADDRESS);
    assert_int_equal(peal_buffer_alloc(device, SIZE_MAX, &buffer), PEAL_ERR_MEMORY);
    peal_device *none;
    peal_device_options nvme = {sizeof nvme, .controller = PEAL_CONTROLLER_NVME};
    assert_int_equal(peal_device_open("../nonsense", &nvme, &none), PEAL_ERR_ARGUMENT);
    assert_int_equal(peal_device_open(NULL, NULL, &none), PEAL_ERR_ARGUMENT);
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(an_sqe_has_the_layout_of_nvme),
        CASE(a_batch_takes_one_doorbell_each_way_across_the_wrap),
        CASE(a_request_ends_once_even_when_its_count_wraps),
        CASE(completions_of_no_command_are_ignored),
        CASE(threads_behind_an_unfinished_slot_sleep_and_share_its_doorbell),
        CASE(a_command_that_leaves_its_doorbell_holds_up_nobody),
        CASE(a_stopped_controller_times_out_every_waiter),
        CASE(a_time_out_names_its_cause),
        CASE(time_away_from_the_queue_causes_no_time_out),
        CASE(doorbells_lie_a_stride_apart),
        CASE(a_wait_for_room_rings_for_commands_that_were_left_unsent),
        CASE(a_timed_out_command_keeps_its_identifier_and_its_buffer),
        CASE(no_write_is_taken_that_a_timed_out_one_could_undo),
        CASE(testing_a_buffer_rings_for_a_command_that_was_left_unsent),
        CASE(bad_commands_are_refused_and_send_nothing),
        CASE(bad_options_are_refused_and_longer_ones_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

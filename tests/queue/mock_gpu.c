/* The host's side of a GPU queue. The "GPU" is threads of this process that run the protocol's C
 * form on memory which the library knows only through its callbacks. */
#include "support.h"

static int pins, allocations;
static bool pins_fail, copies_fail;

static void *pin(int ordinal, void *memory, size_t size, bool registers)
{
    assert_true(ordinal == 3 && size && !registers);
    pins += !pins_fail;
    return pins_fail ? NULL : memory;
}

static void unpin(int ordinal, void *memory)
{
    assert_true(ordinal == 3 && memory);
    pins--;
}

static void *allocate(int ordinal, size_t size)
{
    assert_int_equal(ordinal, 3);
    allocations++;
    return aligned_alloc(64, size);
}

static void release(int ordinal, void *memory)
{
    assert_int_equal(ordinal, 3);
    allocations--;
    free(memory);
}

static bool copy(int ordinal, void *target, const void *source, size_t size)
{
    assert_int_equal(ordinal, 3);
    memcpy(target, source, size);
    return !copies_fail;
}

static struct group *running; /* a kernel that nobody has waited for */

static bool synchronize(int ordinal)
{
    assert_int_equal(ordinal, 3);
    if (running)
        group_join(running);
    running = NULL;
    return true;
}

static const peal_gpu gpu = {PEALQ_VERSION, pin, unpin, allocate, release, copy, synchronize};

static peal_status create(peal_device *device, int64_t timeout_ns, peal_queue **queue)
{
    peal_queue_options options = {sizeof options, 4, PEAL_QUEUE_GPU, timeout_ns};
    return peal_queue_create(device, &options, queue);
}

struct kernel {
    struct pealq *queue;
    peal_buffer buffer;
};

peal_status kernel_read(struct pealq *queue, uint64_t offset, peal_buffer buffer);
peal_status kernel_submit(struct pealq *queue, const peal_command *command);

static const char *gather(void *shared, unsigned number)
{
    const struct kernel *kernel = shared;
    peal_buffer part = peal_buffer_part(kernel->buffer, number * 24 * BLOCK, 24 * BLOCK);
    for (uint64_t offset = number * BLOCK; offset < (number + 50) * BLOCK; offset += BLOCK)
        if (kernel_read(kernel->queue, offset, part) != PEAL_OK ||
            !disk_holds(part.data, offset, part.size, 0))
            return "a read failed";
    return NULL;
}

TEST(the_controller_serves_threads_that_cannot_wake_it)
{
    peal_device *device = open_shuffler(100 * BLOCK, 32 * BLOCK, &gpu);
    peal_queue *queue;
    assert_ok(create(device, 0, &queue));
    struct kernel kernel = {(struct pealq *)peal_queue_on_gpu(queue),
                            new_buffer(device, 16 * 24 * BLOCK)};
    assert_int_equal(pins, 2);
    assert_int_equal(peal_queue_flush(queue, NULL), PEAL_ERR_STATE);
    assert_null(peal_queue_on_gpu(new_queue(device, 1, 0)));
    while (!queue->emulator_asleep)
        sleep_briefly();
    group_join(group_start(16, gather, &kernel));
    assert_int_equal(count(queue).completions, 16 * 50);
    assert_ok(peal_device_close(device));
    assert_true(pins == 0 && allocations == 0);
}

TEST(the_host_keeps_a_buffer_that_a_kernel_gave_up_on)
{
    peal_device *device = open_manual(&gpu);
    peal_queue *queue;
    assert_ok(create(device, 5 * MILLISECOND, &queue));
    peal_buffer buffer = new_buffer(device, BLOCK);
    struct pealq *on_gpu = (struct pealq *)peal_queue_on_gpu(queue);
    assert_int_equal(kernel_read(on_gpu, 0, buffer), PEAL_ERR_TIMEOUT);
    assert_int_equal(kernel_read(on_gpu, 0, buffer), PEAL_ERR_IN_USE);
    assert_int_equal(peal_buffer_free(device, buffer), PEAL_ERR_IN_USE);

    peal_buffer other = new_buffer(device, BLOCK);
    assert_int_equal(kernel_read(on_gpu, 0, other), PEAL_ERR_TIMEOUT);
    manual_post(queue, manual_fetch(queue).id, 0, 0); /* late, with no kernel to see it */
    assert_ok(peal_buffer_test(device, buffer));
    assert_int_equal(peal_buffer_test(device, other), PEAL_PENDING);
    manual_reset(device);
    assert_int_equal(peal_queue_destroy(queue), PEAL_ERR_DEVICE);
    assert_ok(peal_buffer_free(device, other));
    assert_ok(peal_device_close(device));
}

TEST(gpu_code_of_another_version_is_refused)
{
    peal_gpu newer = {.version = PEALQ_VERSION + 1};
    peal_device_options options = {sizeof options, PEAL_CONTROLLER_NULL, .gpu = &newer};
    peal_device *device;
    assert_int_equal(peal_device_open(NULL, &options, &device), PEAL_ERR_PROTOCOL);

    device = open_manual(&gpu); /* by one part of a program, for the kernels of another */
    peal_queue *queue;
    assert_ok(create(device, 0, &queue));
    struct pealq *on_gpu = (struct pealq *)peal_queue_on_gpu(queue);
    on_gpu->version++;
    assert_int_equal(kernel_read(on_gpu, 0, new_buffer(device, BLOCK)), PEAL_ERR_PROTOCOL);
    assert_int_equal(pealq_end(on_gpu, &(peal_queue_request){0}, true, NULL), PEAL_ERR_PROTOCOL);
    assert_int_equal(manual_waiting(queue), 0);
    assert_ok(peal_device_close(device));
}

TEST(a_gpu_that_refuses_leaves_nothing_behind)
{
    peal_device *device = open_shuffler(BLOCK, 32 * BLOCK, &gpu);
    peal_queue *queue;
    pins_fail = true;
    assert_int_equal(create(device, 0, &queue), PEAL_ERR_UNSUPPORTED);
    pins_fail = false;
    copies_fail = true;
    assert_int_equal(create(device, 0, &queue), PEAL_ERR_DEVICE);
    copies_fail = false;
    assert_true(pins == 0 && allocations == 0);
    assert_ok(peal_device_close(device));
}

static uint64_t last_offset;

/* It fills the queue, and rings no doorbell. */
static const char *write_and_leave(void *shared, unsigned number)
{
    (void)number;
    const struct kernel *kernel = shared;
    nanosleep(&(struct timespec){0, 20 * MILLISECOND}, NULL);
    for (uint64_t i = 0; i < 4; i++) {
        peal_command command = {PEAL_COMMAND_WRITE, PEAL_SUBMIT_MORE,
                                i < 3 ? i * BLOCK : last_offset,
                                peal_buffer_part(kernel->buffer, i * BLOCK, BLOCK)};
        if (kernel_submit(kernel->queue, &command) != PEAL_OK)
            return "a write was refused";
    }
    return NULL;
}

static void destroy_behind_a_kernel(uint64_t offset, peal_status wanted, size_t written)
{
    peal_device *device = open_shuffler(4 * BLOCK, 32 * BLOCK, &gpu);
    peal_queue *queue;
    assert_ok(create(device, 0, &queue));
    struct kernel kernel = {(struct pealq *)peal_queue_on_gpu(queue),
                            new_buffer(device, 4 * BLOCK)};
    disk_fill(kernel.buffer.data, 0, 4 * BLOCK, 1);
    last_offset = offset;
    running = group_start(1, write_and_leave, &kernel);
    assert_int_equal(peal_queue_destroy(queue), wanted);
    assert_true(disk_holds(device->own, 0, written * BLOCK, 1));
    assert_int_equal(shuffler_served, written + 1); /* and a flush */
    assert_ok(peal_device_close(device));
}

TEST(destroying_finishes_what_a_running_kernel_leaves)
{
    destroy_behind_a_kernel(3 * BLOCK, PEAL_OK, 4);
    destroy_behind_a_kernel(4 * BLOCK, PEAL_ERR_DEVICE, 3);
}

TEST(closing_fails_if_the_gpu_cannot_be_read)
{
    peal_device *device = open_shuffler(BLOCK, 32 * BLOCK, &gpu);
    peal_queue *queue;
    assert_ok(create(device, 0, &queue));
    copies_fail = true;
    peal_status status = peal_device_close(device);
    copies_fail = false;
    assert_int_equal(status, PEAL_ERR_DEVICE);
    assert_true(pins == 0 && allocations == 0);
}

static void exit_with_a_gpu_queue(void)
{
    peal_queue *queue;
    assert_ok(create(open_manual(&gpu), 0, &queue));
    exit(0);
}

TEST(exit_fails_with_a_gpu_queue_that_may_hold_writes)
{
    assert_int_equal(in_child(exit_with_a_gpu_queue), 1 << 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_controller_serves_threads_that_cannot_wake_it),
        cmocka_unit_test(the_host_keeps_a_buffer_that_a_kernel_gave_up_on),
        cmocka_unit_test(gpu_code_of_another_version_is_refused),
        cmocka_unit_test(a_gpu_that_refuses_leaves_nothing_behind),
        cmocka_unit_test(destroying_finishes_what_a_running_kernel_leaves),
        cmocka_unit_test(closing_fails_if_the_gpu_cannot_be_read),
        cmocka_unit_test(exit_fails_with_a_gpu_queue_that_may_hold_writes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The VFIO controller against the three that nvme.sh gives its guest. */
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "queue/nvme.h"
#include "support.h"

#define SIZE (16 << 20)

static const char *small_blocks, *large_blocks, *unbound, *not_nvme;

static peal_status try_open(const char *address, uint32_t flags, uint32_t namespace_id,
                            peal_device **device)
{
    peal_device_options options = {sizeof options, PEAL_CONTROLLER_NVME, flags,
                                   .namespace_id = namespace_id};
    return peal_device_open(address, &options, device);
}

static peal_device *open_nvme(const char *address, uint32_t flags)
{
    peal_device *device;
    assert_ok(try_open(address, flags, 0, &device));
    return device;
}

TEST(limits_come_from_the_device)
{
    peal_device *device = open_nvme(small_blocks, 0);
    peal_device_info info = device_info(device);
    assert_true(info.capacity == SIZE && info.block_size == 512 && info.flags == 0);
    assert_true(info.max_transfer == 32768 && info.max_queues == 4 && info.max_depth == 2047);
    peal_queue *queues[4], *extra;
    for (uint32_t i = 0; i < 4; i++)
        queues[i] = new_queue(device, i ? i : info.max_depth, 0);
    assert_int_equal(peal_queue_create(device, NULL, &extra), PEAL_ERR_LIMIT);
    assert_ok(peal_queue_destroy(queues[1]));
    assert_ok(peal_queue_flush(new_queue(device, 0, 0), NULL));
    assert_ok(peal_device_close(device));

    device = open_nvme(large_blocks, 0); /* its first active namespace is the third */
    info = device_info(device);
    assert_true(info.capacity == SIZE && info.block_size == 4096 && info.max_transfer == 2 << 20);
    assert_ok(peal_device_close(device));
}

TEST(it_is_read_only_and_reads_what_the_host_wrote)
{
    peal_device *device = open_nvme(small_blocks, 0);
    peal_queue *queue = new_queue(device, 0, 0);
    peal_buffer buffer = new_buffer(device, BLOCK);
    peal_completion completion;
    assert_int_equal(peal_queue_write(queue, SIZE - BLOCK, buffer, NULL), PEAL_ERR_DENIED);
    assert_ok(peal_queue_read(queue, SIZE - BLOCK, buffer, NULL));
    assert_string_equal(buffer.data, "from the host");
    assert_int_equal(peal_queue_read(queue, SIZE, buffer, &completion), PEAL_ERR_DEVICE);
    assert_int_equal(completion.status, PEAL_NVME_OUT_OF_RANGE);
    assert_ok(peal_device_close(device));
}

static void run_threads_on(const char *address, unsigned threads, unsigned blocks)
{
    peal_device *device = open_nvme(address, PEAL_DEVICE_WRITE);
    peal_queue *queues[] = {new_queue(device, 1, 0), new_queue(device, 2, 0),
                            new_queue(device, 63, 0)};
    run_traffic(&(struct traffic){device, queues, 3, threads, .rounds = 8, .blocks = blocks});
    assert_ok(peal_device_close(device));
}

TEST(threads_share_several_pairs)
{
    run_threads_on(small_blocks, 24, 64);
    run_threads_on(large_blocks, 8, 8);
}

static void write_and_read_back(const char *address, size_t skew, size_t size)
{
    peal_device *device = open_nvme(address, PEAL_DEVICE_WRITE);
    peal_queue *queue = new_queue(device, 0, 0);
    peal_buffer first = new_buffer(device, skew + size), part = peal_buffer_part(first, skew, size);
    disk_fill(part.data, 0, size, size);
    assert_ok(peal_queue_write(queue, 0, part, NULL));
    assert_ok(peal_buffer_free(device, first));
    part = new_buffer(device, size);
    assert_int_equal(part.opaque[PEALQ_BUFFER_BUS], first.opaque[PEALQ_BUFFER_BUS]);
    assert_ok(peal_queue_read(queue, 0, part, NULL));
    assert_true(disk_holds(part.data, 0, size, size));
    assert_ok(peal_device_close(device));
}

TEST(long_transfers_take_full_page_lists)
{
    write_and_read_back(small_blocks, 3584, 200 * BLOCK);
    write_and_read_back(large_blocks, 0, 5 << 20);
}

TEST(what_is_not_ours_is_left_alone)
{
    peal_device *device = open_nvme(small_blocks, 0), *other;
    assert_int_equal(try_open(small_blocks, 0, 0, &other), PEAL_ERR_IN_USE);
    assert_int_equal(try_open(unbound, 0, 0, &other), PEAL_ERR_UNSUPPORTED);
    assert_int_equal(try_open(not_nvme, 0, 0, &other), PEAL_ERR_UNSUPPORTED);
    assert_int_equal(try_open("ff:1F.7", 0, 0, &other), PEAL_ERR_SYSTEM);
    assert_int_equal(try_open(large_blocks, 0, 1, &other), PEAL_ERR_UNSUPPORTED); /* inactive */
    assert_int_equal(try_open(large_blocks, 0, 4, &other), PEAL_ERR_UNSUPPORTED); /* metadata */
    assert_ok(peal_queue_flush(new_queue(device, 0, 0), NULL));
    assert_ok(peal_device_close(device));
}

static const char *expect_failure(void *queue, unsigned number)
{
    (void)number;
    peal_completion completion;
    bool told = peal_queue_flush(queue, &completion) == PEAL_ERR_TIMEOUT &&
                completion.cause == PEAL_CAUSE_FAILED;
    return told ? NULL : "no time-out with its cause";
}

TEST(a_controller_that_is_reset_times_out_and_opens_again)
{
    peal_device *device = open_nvme(small_blocks, 0);
    peal_queue *queue = new_queue(device, 4, 100 * MILLISECOND);
    struct nvme *nvme = device->own;
    atomic_store_explicit((pealq_register *)(nvme->vfio.registers + NVME_CC), 0,
                          memory_order_release);
    group_join(group_start(16, expect_failure, queue));
    assert_int_equal(peal_device_close(device), PEAL_ERR_DEVICE);
    write_and_read_back(small_blocks, 0, BLOCK);
}

/* nvme.sh looks for the text in the disk's image. */
TEST(a_flushed_write_survives_a_kill)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        peal_device *device = open_nvme(small_blocks, PEAL_DEVICE_WRITE);
        peal_queue *queue = new_queue(device, 0, 0);
        peal_buffer buffer = new_buffer(device, BLOCK);
        snprintf(buffer.data, BLOCK, "from the guest");
        assert_ok(peal_queue_write(queue, SIZE - 2 * BLOCK, buffer, NULL));
        assert_ok(peal_queue_flush(queue, NULL));
        raise(SIGKILL);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, SIGKILL);
    peal_device *device = open_nvme(small_blocks, 0);
    peal_buffer buffer = new_buffer(device, BLOCK);
    assert_ok(peal_queue_read(new_queue(device, 0, 0), SIZE - 2 * BLOCK, buffer, NULL));
    assert_string_equal(buffer.data, "from the guest");
    assert_ok(peal_device_close(device));
}

static peal_device *leave_writes(uint64_t version, uint64_t last_offset)
{
    peal_device *device = open_nvme(small_blocks, PEAL_DEVICE_WRITE);
    peal_queue *queue = new_queue(device, 63, 0);
    peal_buffer buffer = new_buffer(device, 63 * BLOCK);
    disk_fill(buffer.data, 0, buffer.size, version);
    for (uint64_t i = 0; i < 63; i++) {
        peal_command command = {PEAL_COMMAND_WRITE, PEAL_SUBMIT_MORE,
                                i < 62 ? i * BLOCK : last_offset,
                                peal_buffer_part(buffer, i * BLOCK, BLOCK)};
        assert_ok(peal_queue_submit(queue, &command, &(peal_queue_request){0}));
    }
    return device;
}

static void assert_written(uint64_t version, size_t blocks)
{
    peal_device *device = open_nvme(small_blocks, 0);
    peal_buffer buffer = new_buffer(device, blocks * BLOCK);
    assert_ok(peal_queue_read(new_queue(device, 0, 0), 0, buffer, NULL));
    assert_true(disk_holds(buffer.data, 0, buffer.size, version));
    assert_ok(peal_device_close(device));
}

static void leave_writes_and_exit(void)
{
    leave_writes(103, 62 * BLOCK);
    exit(0);
}

TEST(closing_and_exit_finish_what_was_submitted)
{
    assert_ok(peal_device_close(leave_writes(101, 62 * BLOCK)));
    assert_written(101, 63);
    assert_int_equal(peal_device_close(leave_writes(102, SIZE)), PEAL_ERR_DEVICE);
    assert_written(102, 62);
    assert_int_equal(in_child(leave_writes_and_exit), 0);
    assert_written(103, 63);
}

/* A loop device over a file of the guest's, with 4 KiB blocks. */
static const char *block_device;

TEST(the_file_controller_takes_a_block_device)
{
    peal_device_options options = {sizeof options, .flags = PEAL_DEVICE_WRITE};
    peal_device *device, *other;
    assert_ok(peal_device_open(block_device, &options, &device));
    assert_int_equal(peal_device_open(block_device, &options, &other), PEAL_ERR_IN_USE);
    peal_device_info info = device_info(device);
    assert_true(info.capacity == SIZE && info.block_size == 4096 &&
                !(info.flags & PEAL_DEVICE_CACHED));
    peal_queue *queue = new_queue(device, 8, 0);
    run_traffic(&(struct traffic){device, &queue, 1, .threads = 8, .rounds = 8, .blocks = 4});
    assert_ok(peal_device_close(device));
}

int main(int argc, char **argv)
{
    if (argc != 6)
        return 2;
    small_blocks = argv[1];
    large_blocks = argv[2];
    unbound = argv[3];
    not_nvme = argv[4];
    block_device = argv[5];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(limits_come_from_the_device),
        cmocka_unit_test(it_is_read_only_and_reads_what_the_host_wrote),
        cmocka_unit_test(threads_share_several_pairs),
        cmocka_unit_test(long_transfers_take_full_page_lists),
        cmocka_unit_test(what_is_not_ours_is_left_alone),
        cmocka_unit_test(a_controller_that_is_reset_times_out_and_opens_again),
        cmocka_unit_test(a_flushed_write_survives_a_kill),
        cmocka_unit_test(closing_and_exit_finish_what_was_submitted),
        cmocka_unit_test(the_file_controller_takes_a_block_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

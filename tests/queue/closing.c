/* Destroying a queue, closing a device and exiting, with commands that nobody has waited for. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "queue/file.h"
#include "queue/finish.h"
#include "support.h"

#define PAGE 4096
#define DEPTH 63
#define FAILED_EXIT (1 << 8)

static uint32_t mode;
static char path[] = "queue-XXXXXX";
static int fd;

/* Shared with children. */
static struct {
    atomic_int error;
    atomic_bool held;
    atomic_uint calls, pages_missing; /* from the file, when the last call began */
} * syncs;

#ifdef __SANITIZE_THREAD__
/* By default each child would sleep for a second as it exits. And a child that exits during a close
 * may do so just before the controller's thread is joined, which is no leak. The other test
 * programs check that a close joins its threads. */
__attribute__((visibility("default"))) const char *__tsan_default_options(void)
{
    return "atexit_sleep_ms=0:report_thread_leaks=0";
}
#endif

static unsigned pages_missing(void)
{
    unsigned missing = 0;
    uint64_t page[PAGE / 8];
    for (off_t offset = 0; offset < DEPTH * PAGE; offset += PAGE)
        missing += pread(fd, page, PAGE, offset) != PAGE || !disk_holds(page, offset, PAGE, 1);
    return missing;
}

/* Takes the place of the C library's, for the pread engine. */
int fdatasync(int file)
{
    syncs->pages_missing = pages_missing();
    syncs->calls++;
    for (int sleeps = 0; syncs->held && sleeps < 60000; sleeps++)
        nanosleep(&(struct timespec){0, MILLISECOND}, NULL);
    errno = atomic_exchange(&syncs->error, 0);
    return errno ? -1 : (int)syscall(SYS_fdatasync, file);
}

static peal_device *open_empty_file(void)
{
    assert_int_equal(ftruncate(fd, 0) | ftruncate(fd, DEPTH * PAGE), 0);
    syncs->calls = 0;
    peal_device_options options = {sizeof options, .flags = PEAL_DEVICE_WRITE | mode};
    peal_device *device;
    assert_ok(peal_device_open(path, &options, &device));
    return device;
}

static void submit(peal_queue *queue, peal_opcode opcode, uint32_t flags, uint64_t page)
{
    peal_command command = {opcode, flags, page * PAGE, new_buffer(queue->device, PAGE)};
    disk_fill(command.buffer.data, command.offset, PAGE, 1);
    assert_ok(peal_queue_submit(queue, &command, &(peal_queue_request){0}));
}

/* The requests fill every queue. */
static peal_device *leave_writes(unsigned n_queues, uint32_t flags)
{
    peal_device *device = open_empty_file();
    peal_queue *queue = NULL;
    for (unsigned page = 0; page < DEPTH; page++) {
        if (page % (DEPTH / n_queues) == 0)
            queue = new_queue(device, DEPTH / n_queues, 0);
        submit(queue, PEAL_COMMAND_WRITE, flags, page);
    }
    return device;
}

static void assert_durable(void)
{
    assert_int_equal(pages_missing(), 0);
    if (mode & PEAL_DEVICE_NO_URING)
        assert_true(syncs->calls > 0 && syncs->pages_missing == 0);
}

TEST(destroying_finishes_and_flushes)
{
    for (uint32_t flags = 0; flags <= PEAL_SUBMIT_MORE; flags++) {
        peal_device *device = leave_writes(1, flags);
        assert_ok(peal_queue_destroy(device->queues));
        assert_durable();
        assert_int_equal(((struct file *)device->own)->syncs_ended, 1);
        assert_ok(peal_device_close(device));
    }
}

TEST(closing_finishes_and_flushes_every_queue)
{
    assert_ok(peal_device_close(leave_writes(3, PEAL_SUBMIT_MORE)));
    assert_durable();
}

TEST(destroying_finishes_reads)
{
    assert_ok(peal_device_close(leave_writes(1, 0)));
    peal_device_options options = {sizeof options, .flags = mode};
    peal_device *device;
    assert_ok(peal_device_open(path, &options, &device));
    peal_queue *queue = new_queue(device, 0, 0);
    peal_command command = {PEAL_COMMAND_READ, PEAL_SUBMIT_MORE, 0, new_buffer(device, 8 * PAGE)};
    assert_ok(peal_queue_submit(queue, &command, &(peal_queue_request){0}));
    assert_ok(peal_queue_destroy(queue));
    assert_true(disk_holds(command.buffer.data, 0, 8 * PAGE, 1));
    assert_int_equal(((struct file *)device->own)->syncs_ended, 0);
    assert_ok(peal_device_close(device));
}

TEST(a_failure_that_nobody_saw_is_reported_and_the_rest_is_flushed)
{
    for (peal_opcode opcode = PEAL_COMMAND_WRITE; opcode <= PEAL_COMMAND_READ; opcode++) {
        peal_device *device = open_empty_file();
        submit(new_queue(device, 1, 0), opcode, PEAL_SUBMIT_MORE, DEPTH);
        peal_queue *queue = new_queue(device, DEPTH, 0);
        for (unsigned page = 0; page < DEPTH; page++)
            submit(queue, PEAL_COMMAND_WRITE, PEAL_SUBMIT_MORE, page);
        assert_int_equal(peal_device_close(device), PEAL_ERR_DEVICE);
        assert_durable();
    }
}

TEST(a_failure_that_was_seen_is_not_reported_again)
{
    peal_device *device = open_empty_file();
    assert_int_equal(
        peal_queue_write(new_queue(device, 0, 0), DEPTH * PAGE, new_buffer(device, PAGE), NULL),
        PEAL_ERR_DEVICE);
    assert_ok(peal_device_close(device));
}

static void close_past_the_size_limit(void)
{
    peal_device *device = leave_writes(1, PEAL_SUBMIT_MORE);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){16 * PAGE, 16 * PAGE});
    close(STDERR_FILENO); /* it may be a longer file */
    assert_int_equal(peal_device_close(device), PEAL_ERR_DEVICE);
}

TEST(a_write_that_the_kernel_refuses_is_reported)
{
    assert_int_equal(in_child(close_past_the_size_limit), 0);
    assert_int_equal(pages_missing(), DEPTH - 16);
}

static int status_at_exit;
static peal_opcode past_the_end; /* a flush is none */

static void leave_writes_and_exit(void)
{
    peal_device *device = leave_writes(3, PEAL_SUBMIT_MORE);
    if (past_the_end)
        submit(new_queue(device, 1, 0), past_the_end, 0, DEPTH);
    exit(status_at_exit);
}

static int exit_after_writes(int status, peal_opcode failing)
{
    status_at_exit = status;
    past_the_end = failing;
    return in_child(leave_writes_and_exit);
}

TEST(exit_finishes_and_flushes_and_fails_if_a_write_has)
{
    assert_int_equal(exit_after_writes(0, 0), 0);
    assert_durable();
    assert_int_equal(exit_after_writes(0, PEAL_COMMAND_READ), 0);
    assert_int_equal(exit_after_writes(0, PEAL_COMMAND_WRITE), FAILED_EXIT);
    assert_durable();
    assert_int_equal(exit_after_writes(3, PEAL_COMMAND_WRITE), 3 << 8);
    assert_durable();
}

static const char *write_on(void *shared, unsigned number)
{
    peal_queue *queue = shared;
    peal_buffer buffer = new_buffer(queue->device, PAGE);
    disk_fill(buffer.data, number * PAGE, PAGE, 1);
    for (uint64_t end = clock_now() + 60 * SECOND; clock_now() < end;)
        if (peal_queue_write(queue, number * PAGE, buffer, NULL) != PEAL_OK)
            break;
    abort();
}

static void exit_among_writers(void)
{
    static struct group *volatile writers; /* never joined, and no leak */
    peal_queue *queue = new_queue(leave_writes(1, PEAL_SUBMIT_MORE), 2, 0);
    writers = group_start(4, write_on, queue);
    while (count(queue).commands < 50)
        sleep_briefly();
    exit(!writers);
}

TEST(exit_neither_waits_for_nor_disturbs_other_threads)
{
    assert_int_equal(in_child(exit_among_writers), 0);
    assert_int_equal(pages_missing(), 0);
}

/* As a signal handler finds a call that has taken a slot and not filled it. */
static void exit_inside_a_submission(void)
{
    peal_queue *queue = leave_writes(3, PEAL_SUBMIT_MORE)->queues;
    struct pealq *state = &queue->state;
    assert_int_equal(finish_commands(queue), PEAL_CAUSE_NONE);
    pealq_vacate(state, 0, state->records[0].state);
    uint32_t id = 0;
    assert_true(pealq_claim(state, &id));
    pealq_take_slot(state, id);
    state->timeout_ns = queue->finish_ns = MILLISECOND;
    exit(0);
}

TEST(a_stuck_queue_does_not_cost_exit_the_other_writes)
{
    assert_int_equal(in_child(exit_inside_a_submission), FAILED_EXIT);
    assert_durable();
}

static void only_exit(void)
{
    exit(0);
}

TEST(a_forked_child_leaves_its_parents_writes_alone)
{
    peal_device *device = leave_writes(1, PEAL_SUBMIT_MORE);
    assert_int_equal(in_child(only_exit), 0);
    assert_int_equal(pages_missing(), DEPTH);
    assert_ok(peal_device_close(device));
}

TEST(a_failed_sync_is_reported)
{
    syncs->error = EIO;
    assert_int_equal(peal_device_close(leave_writes(3, 0)), PEAL_ERR_DEVICE);
    syncs->error = EIO;
    assert_int_equal(exit_after_writes(0, 0), FAILED_EXIT);
}

static long exit_delay;

static const char *close_device(void *device, unsigned number)
{
    (void)number;
    if (peal_device_close(device) != PEAL_OK)
        abort();
    return NULL;
}

static void exit_during_a_close(void)
{
    static struct group *volatile closer; /* never joined, and no leak */
    peal_device *device = open_empty_file();
    assert_ok(peal_queue_write(new_queue(device, 1, 0), 0, new_buffer(device, PAGE), NULL));
    closer = group_start(1, close_device, device);
    nanosleep(&(struct timespec){0, exit_delay}, NULL);
    exit(!closer);
}

TEST(exit_and_another_threads_close_do_not_fail_each_other)
{
    for (unsigned round = 0; round < 150; round++) {
        exit_delay = (long)(round % 50 * MICROSECOND);
        assert_int_equal(in_child(exit_during_a_close), 0);
    }
}

static void use_short_timeout(peal_device *device)
{
    for (peal_queue *queue = device->queues; queue; queue = queue->next) {
        queue->state.timeout_ns = MILLISECOND;
        queue->finish_ns = queue->flush_ns = 20 * MILLISECOND;
    }
}

static void use_long_timeout(peal_device *device)
{
    for (peal_queue *queue = device->queues; queue; queue = queue->next)
        queue->finish_ns = queue->flush_ns = 60 * SECOND;
}

TEST(a_close_whose_sync_timed_out_can_be_repeated)
{
    for (int error = 0; error <= EIO; error += EIO) {
        peal_device *device = leave_writes(1, 0);
        device->queues->flush_ns = MILLISECOND;
        device->queues->state.timeout_ns = MILLISECOND;
        syncs->held = true;
        peal_status status = peal_device_close(device);
        syncs->error = error;
        syncs->held = false;
        assert_int_equal(status, PEAL_ERR_TIMEOUT);
        use_long_timeout(device);
        assert_int_equal(peal_device_close(device), error ? PEAL_ERR_DEVICE : PEAL_OK);
    }
}

TEST(a_repeated_close_loses_neither_writes_nor_failures)
{
    peal_device *device = open_shuffler(PAGE, PAGE, NULL);
    peal_queue *queue = new_queue(device, 4, 0);
    shuffler_stopped = true;
    submit(queue, PEAL_COMMAND_WRITE, PEAL_SUBMIT_MORE, 0);
    submit(queue, PEAL_COMMAND_WRITE, PEAL_SUBMIT_MORE, 1); /* past the end */
    use_short_timeout(device);
    peal_status status = peal_device_close(device);
    shuffler_stopped = false;
    assert_int_equal(status, PEAL_ERR_TIMEOUT);
    use_long_timeout(device);
    assert_int_equal(peal_queue_destroy(queue), PEAL_ERR_DEVICE);
    assert_true(disk_holds(device->own, 0, PAGE, 1));
    assert_ok(peal_device_close(device));
}

static peal_device *leave_an_unanswered_write(void)
{
    peal_device *device = open_manual(NULL);
    submit(new_queue(device, 4, 0), PEAL_COMMAND_WRITE, 0, 0);
    use_short_timeout(device);
    return device;
}

static void exit_unanswered(void)
{
    leave_an_unanswered_write();
    exit(0);
}

TEST(a_silent_controller_holds_neither_close_nor_exit)
{
    assert_int_equal(peal_device_close(leave_an_unanswered_write()), PEAL_ERR_DEVICE);
    assert_int_equal(in_child(exit_unanswered), FAILED_EXIT);

    peal_device *device = leave_an_unanswered_write(); /* now it is silent only about the flush */
    manual_post(device->queues, manual_fetch(device->queues).id, 0, 0);
    assert_int_equal(peal_device_close(device), PEAL_ERR_DEVICE);
}

static const char *answer_a_flush(void *queue, unsigned number)
{
    (void)number;
    while (!manual_waiting(queue))
        sleep_briefly();
    struct pealq_sqe sqe = manual_fetch(queue);
    manual_post(queue, sqe.id, 0, 0);
    return sqe.opcode == PEAL_COMMAND_FLUSH ? NULL : "not a flush";
}

TEST(a_write_that_fails_after_its_time_out_is_reported)
{
    for (uint32_t status = 0; status <= PEAL_NVME_WRITE_FAULT; status += PEAL_NVME_WRITE_FAULT) {
        peal_device *device = open_manual(NULL);
        peal_queue *queue = new_queue(device, 1, MILLISECOND);
        assert_int_equal(peal_queue_write(queue, 0, new_buffer(device, PAGE), NULL),
                         PEAL_ERR_TIMEOUT);
        manual_post(queue, manual_fetch(queue).id, status, 0);
        struct group *controller = group_start(1, answer_a_flush, queue);
        assert_int_equal(peal_device_close(device), status ? PEAL_ERR_DEVICE : PEAL_OK);
        group_join(controller);
    }
}

int main(void)
{
    const struct CMUnitTest each_engine[] = {
        cmocka_unit_test(destroying_finishes_and_flushes),
        cmocka_unit_test(closing_finishes_and_flushes_every_queue),
        cmocka_unit_test(destroying_finishes_reads),
        cmocka_unit_test(a_failure_that_nobody_saw_is_reported_and_the_rest_is_flushed),
        cmocka_unit_test(a_failure_that_was_seen_is_not_reported_again),
        cmocka_unit_test(a_write_that_the_kernel_refuses_is_reported),
        cmocka_unit_test(exit_finishes_and_flushes_and_fails_if_a_write_has),
        cmocka_unit_test(exit_neither_waits_for_nor_disturbs_other_threads),
        cmocka_unit_test(a_stuck_queue_does_not_cost_exit_the_other_writes),
        cmocka_unit_test(a_forked_child_leaves_its_parents_writes_alone),
    };
    const struct CMUnitTest injected[] = {
        cmocka_unit_test(a_failed_sync_is_reported),
        cmocka_unit_test(exit_and_another_threads_close_do_not_fail_each_other),
        cmocka_unit_test(a_close_whose_sync_timed_out_can_be_repeated),
        cmocka_unit_test(a_repeated_close_loses_neither_writes_nor_failures),
        cmocka_unit_test(a_silent_controller_holds_neither_close_nor_exit),
        cmocka_unit_test(a_write_that_fails_after_its_time_out_is_reported),
    };
    syncs = mmap(NULL, sizeof *syncs, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    fd = mkstemp(path);
    if (syncs == MAP_FAILED || fd < 0)
        return 1;
    int failed = cmocka_run_group_tests(each_engine, NULL, NULL);
    mode = PEAL_DEVICE_NO_URING | PEAL_DEVICE_CACHED;
    failed += cmocka_run_group_tests(each_engine, NULL, NULL);
    failed += cmocka_run_group_tests(injected, NULL, NULL);
    unlink(path);
    return failed != 0;
}

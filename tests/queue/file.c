/* The file controller, through each engine, directly and through the page cache. */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "queue/file.h"
#include "support.h"

#define PAGE 4096
#define SIZE (1024 * PAGE)

static uint32_t mode;
static char folder[] = "queue-XXXXXX", path[32];

static void make_file(size_t size)
{
    static uint64_t data[SIZE / 8];
    disk_fill(data, 0, size, 0);
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    assert_int_equal(write(fd, data, size), size);
    close(fd);
}

static peal_device *open_file(uint32_t flags)
{
    peal_device_options options = {sizeof options, .flags = flags | mode};
    peal_device *device;
    assert_ok(peal_device_open(path, &options, &device));
    assert_int_equal(device_info(device).flags & options.flags, options.flags);
    return device;
}

static bool file_holds(uint64_t offset, uint64_t version)
{
    uint64_t page[PAGE / 8];
    int fd = open(path, O_RDONLY);
    bool whole = fd >= 0 && pread(fd, page, PAGE, (off_t)offset) == PAGE;
    close(fd);
    return whole && disk_holds(page, offset, PAGE, version);
}

static void assert_fails(peal_queue *queue, peal_command command, uint32_t status, uint32_t error)
{
    peal_completion completion;
    assert_int_equal(peal_queue_execute(queue, &command, &completion), PEAL_ERR_DEVICE);
    assert_int_equal(completion.status, status);
    assert_int_equal(completion.result, error);
}

TEST(threads_read_what_they_wrote)
{
    make_file(SIZE);
    peal_device *device = open_file(PEAL_DEVICE_WRITE);
    peal_queue *queues[] = {new_queue(device, 2, 0), new_queue(device, 64, 0)};
    run_traffic(&(struct traffic){device, queues, 2, .threads = 32, .rounds = 8, .blocks = 16});
    assert_ok(peal_device_close(device));
}

TEST(the_last_block_is_padded_and_the_next_is_out_of_range)
{
    make_file(SIZE - PAGE + 104);
    peal_device *device = open_file(0);
    peal_queue *queue = new_queue(device, 0, 0);
    size_t block = device_info(device).block_size, end = SIZE - PAGE + block;
    assert_int_equal(device_info(device).capacity, SIZE - PAGE + 104);
    peal_buffer buffer = new_buffer(device, end);
    memset(buffer.data, 1, end);
    assert_ok(peal_queue_read(queue, 0, buffer, NULL));
    assert_true(disk_holds(buffer.data, 0, SIZE - PAGE + 104, 0));
    for (size_t i = SIZE - PAGE + 104; i < end; i++)
        assert_int_equal(((char *)buffer.data)[i], 0);

    const uint64_t offsets[] = {end - block, end, 0 - block};
    for (size_t i = 0; i < COUNT_OF(offsets); i++)
        assert_fails(
            queue,
            pealq_command(PEAL_COMMAND_READ, offsets[i], peal_buffer_part(buffer, 0, 2 * block)),
            PEAL_NVME_OUT_OF_RANGE, 0);
    assert_ok(peal_device_close(device));
}

TEST(a_read_only_device_takes_no_write)
{
    make_file(PAGE);
    peal_device *device = open_file(0);
    peal_queue *queue = new_queue(device, 0, 0);
    peal_completion completion;
    assert_int_equal(peal_queue_write(queue, 0, new_buffer(device, PAGE), &completion),
                     PEAL_ERR_DENIED);
    assert_int_equal(completion.status, PEAL_NVME_WRITE_PROTECTED);
    assert_ok(peal_queue_flush(queue, NULL));
    assert_ok(peal_device_close(device));
    assert_true(file_holds(0, 0));
}

TEST(a_short_read_is_an_error)
{
    make_file(4 * PAGE);
    peal_device *device = open_file(0);
    peal_queue *queue = new_queue(device, 0, 0);
    peal_buffer buffer = new_buffer(device, 2 * PAGE);
    assert_int_equal(truncate(path, PAGE), 0);
    assert_fails(queue, pealq_command(PEAL_COMMAND_READ, 0, buffer), PEAL_NVME_READ_ERROR, 0);
    assert_fails(queue, pealq_command(PEAL_COMMAND_READ, 2 * PAGE, buffer), PEAL_NVME_READ_ERROR,
                 0);
    assert_ok(peal_device_close(device));
}

static void write_too_much(uint32_t error)
{
    peal_device *device = open_file(PEAL_DEVICE_WRITE);
    peal_queue *queue = new_queue(device, 0, 0);
    peal_buffer buffer = new_buffer(device, 64 * PAGE);
    assert_fails(queue, pealq_command(PEAL_COMMAND_WRITE, 0, buffer), PEAL_NVME_CAPACITY_EXCEEDED,
                 error);
    assert_ok(peal_queue_write(queue, 0, peal_buffer_part(buffer, 0, PAGE), NULL));
    assert_ok(peal_device_close(device));
}

static bool write_text(const char *name, const char *text)
{
    int fd = open(name, O_WRONLY);
    bool written = fd >= 0 && write(fd, text, strlen(text)) > 0;
    close(fd);
    return written;
}

/* A file system of 16 pages, which only this process sees. */
static void fill_a_small_disk(void)
{
    char user[32], group[32];
    snprintf(user, sizeof user, "0 %u 1", getuid());
    snprintf(group, sizeof group, "0 %u 1", getgid());
    bool alone =
        unshare(CLONE_NEWNS) == 0 ||
        (unshare(CLONE_NEWUSER | CLONE_NEWNS) == 0 && write_text("/proc/self/uid_map", user) &&
         write_text("/proc/self/setgroups", "deny") && write_text("/proc/self/gid_map", group));
    if (!alone || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0 ||
        mount("none", folder, "tmpfs", 0, "size=64k") != 0)
        _exit(EXIT_SKIPPED);
    make_file(0);
    assert_int_equal(truncate(path, SIZE), 0);
    write_too_much(ENOSPC);
}

TEST(a_full_disk_is_an_error)
{
    assert_int_equal(in_child(fill_a_small_disk), 0);
}

static void pass_the_size_limit(void)
{
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){16 * PAGE, 16 * PAGE});
    write_too_much(EFBIG);
}

TEST(a_limit_on_file_size_is_an_error_and_no_signal)
{
    make_file(SIZE);
    assert_int_equal(in_child(pass_the_size_limit), 0);
}

static void write_flush_and_die(void)
{
    peal_device *device = open_file(PEAL_DEVICE_WRITE);
    peal_queue *queue = new_queue(device, 0, 0);
    peal_buffer buffer = new_buffer(device, PAGE);
    disk_fill(buffer.data, PAGE, PAGE, 1);
    assert_ok(peal_queue_write(queue, PAGE, buffer, NULL));
    assert_ok(peal_queue_flush(queue, NULL));
    raise(SIGKILL);
}

TEST(a_flushed_write_survives_a_kill)
{
    make_file(3 * PAGE);
    assert_int_equal(in_child(write_flush_and_die), SIGKILL);
    assert_true(file_holds(0, 0) && file_holds(PAGE, 1) && file_holds(2 * PAGE, 0));
}

static unsigned forbidden_call;

/* As a container's default profile does. */
static void forbid_a_call(void)
{
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, forbidden_call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){COUNT_OF(rules), rules}) !=
            0)
        _exit(EXIT_SKIPPED);
}

static void read_without_the_call(void)
{
    forbid_a_call();
    peal_device *device = open_file(0);
    assert_true(device_info(device).flags & PEAL_DEVICE_NO_URING);
    peal_buffer buffer = new_buffer(device, PAGE);
    assert_ok(peal_queue_read(new_queue(device, 0, 0), 0, buffer, NULL));
    assert_true(disk_holds(buffer.data, 0, PAGE, 0));
    assert_ok(peal_device_close(device));
}

TEST(pread_serves_where_io_uring_is_forbidden)
{
    make_file(PAGE);
    forbidden_call = SYS_io_uring_setup;
    assert_int_equal(in_child(read_without_the_call), 0);
    forbidden_call = SYS_io_uring_enter;
    assert_int_equal(in_child(read_without_the_call), 0);
}

static atomic_int sync_error; /* for the next call, as Linux reports it once */
static atomic_bool sync_held;
static atomic_uint syncs;

/* Takes the place of the C library's, for the pread engine. */
int fdatasync(int fd)
{
    int error = atomic_exchange(&sync_error, 0);
    syncs++;
    for (int sleeps = 0; sync_held && sleeps < 60000; sleeps++)
        nanosleep(&(struct timespec){0, MILLISECOND}, NULL);
    errno = error;
    return error ? -1 : (int)syscall(SYS_fdatasync, fd);
}

/* Holds one queue's sync, while flushes come on a queue with the engine under test. Their own sync
 * would succeed at once. */
static void flush_beside_a_held_sync(int error)
{
    make_file(PAGE);
    peal_device *device = open_file(PEAL_DEVICE_WRITE);
    peal_queue *queue = new_queue(device, 8, 0);
    device->info.flags |= PEAL_DEVICE_NO_URING;
    peal_queue *held = new_queue(device, 1, 0);
    peal_command flush = {.opcode = PEAL_COMMAND_FLUSH};
    peal_queue_request first, others[4];
    syncs = 0;
    sync_error = error;
    sync_held = true;
    assert_ok(peal_queue_submit(held, &flush, &first));
    while (!syncs)
        sleep_briefly();
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_ok(peal_queue_submit(queue, &flush, &others[i]));
    assert_ok(peal_queue_read(queue, 0, new_buffer(device, PAGE), NULL)); /* fetched after them */
    for (int sleeps = 0; sleeps < 10; sleeps++)
        sleep_briefly();
    peal_status early = peal_queue_test(queue, &others[0], NULL);
    sync_held = false;
    assert_int_equal(early, PEAL_PENDING);

    peal_status status = error ? PEAL_ERR_DEVICE : PEAL_OK;
    assert_int_equal(peal_queue_wait(held, &first, NULL), status);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_int_equal(peal_queue_wait(queue, &others[i], NULL), status);
    assert_int_equal(((struct file *)device->own)->syncs_ended, 2);
    assert_int_equal(peal_queue_flush(queue, NULL), status);
    assert_int_equal(peal_device_close(device), status);
}

TEST(flushes_that_come_during_a_sync_share_the_next)
{
    flush_beside_a_held_sync(0);
}

TEST(no_flush_succeeds_beside_or_after_one_that_fails)
{
    flush_beside_a_held_sync(EIO);
}

TEST(closing_with_commands_in_flight_is_safe)
{
    make_file(SIZE);
    peal_device *device = open_file(0);
    peal_queue *queue = new_queue(device, 32767, 0);
    peal_buffer buffer = new_buffer(device, SIZE);
    for (size_t offset = 0; offset < SIZE; offset += PAGE) {
        peal_command command = {PEAL_COMMAND_READ, 0, offset,
                                peal_buffer_part(buffer, offset, PAGE)};
        assert_ok(peal_queue_submit(queue, &command, &(peal_queue_request){0}));
    }
    assert_ok(peal_device_close(device));
}

TEST(only_files_and_block_devices_open)
{
    peal_device *device;
    unlink(path);
    assert_int_equal(peal_device_open(path, NULL, &device), PEAL_ERR_SYSTEM);
    assert_int_equal(errno, ENOENT);
    assert_int_equal(peal_device_open(folder, NULL, &device), PEAL_ERR_UNSUPPORTED);
    assert_int_equal(mkfifo(path, 0600), 0);
    peal_status status = peal_device_open(path, NULL, &device);
    unlink(path);
    assert_int_equal(status, PEAL_ERR_UNSUPPORTED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_read_what_they_wrote),
        cmocka_unit_test(the_last_block_is_padded_and_the_next_is_out_of_range),
        cmocka_unit_test(a_read_only_device_takes_no_write),
        cmocka_unit_test(a_short_read_is_an_error),
        cmocka_unit_test(a_full_disk_is_an_error),
        cmocka_unit_test(a_limit_on_file_size_is_an_error_and_no_signal),
        cmocka_unit_test(a_flushed_write_survives_a_kill),
        cmocka_unit_test(pread_serves_where_io_uring_is_forbidden),
        cmocka_unit_test(flushes_that_come_during_a_sync_share_the_next),
        cmocka_unit_test(no_flush_succeeds_beside_or_after_one_that_fails),
        cmocka_unit_test(closing_with_commands_in_flight_is_safe),
        cmocka_unit_test(only_files_and_block_devices_open),
    };
    if (!mkdtemp(folder))
        return 1;
    snprintf(path, sizeof path, "%s/disk", folder);
    int failed = 0;
    for (mode = 0; mode <= (PEAL_DEVICE_CACHED | PEAL_DEVICE_NO_URING);
         mode += PEAL_DEVICE_CACHED) {
        make_file(PAGE);
        peal_device *device = open_file(0);
        printf("flags asked for: %u; in effect: %u\n", mode, device_info(device).flags);
        peal_device_close(device);
        failed += cmocka_run_group_tests(tests, NULL, NULL);
    }
    unlink(path);
    rmdir(folder);
    return failed != 0;
}

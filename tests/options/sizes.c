/* Structs that start with their size, as programs built with an older or a newer header pass them.
 * Each ends where an unmapped page begins, so any access past its size faults. */
#include <peal/mailbox.h>
#include <peal/queue.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/job.h"

#define WORD sizeof(size_t)
#define TIMEOUT_NS 30000000000

static const size_t impossible_sizes[] = {0, WORD / 2, 2 * WORD + 1, 1 << 20, SIZE_MAX};
static char *page_end;
static peal_device *device;
static peal_queue *queue;
static peal_key key;
static char address[64];

/* The first `size` bytes of `known`, then zeros. */
static void *resized(const void *known, size_t known_size, size_t size)
{
    char *copy = memset(page_end - size, 0, size);
    memcpy(copy, known, size < known_size ? size : known_size);
    return memcpy(copy, &size, WORD);
}

static void check_impossible_sizes(peal_status (*call)(void *given))
{
    for (size_t i = 0; i < COUNT_OF(impossible_sizes); i++)
        CHECK_EQUAL(call(memcpy(page_end - WORD, &impossible_sizes[i], WORD)), PEAL_ERR_ARGUMENT);
}

/* `call` checks that each field counts if the size covers it, and has its default otherwise. */
static void check_reader(const char *name, peal_status (*call)(void *given), const void *known,
                         size_t known_size)
{
    for (size_t size = WORD; size <= known_size + 2 * WORD; size += WORD) {
        describe("%s of %zu bytes", name, size);
        CHECK_OK(call(resized(known, known_size, size)));
    }
    for (size_t at = known_size; at < known_size + 2 * WORD; at++) {
        describe("%s with unknown byte %zu set", name, at);
        char *newer = resized(known, known_size, known_size + 2 * WORD);
        newer[at] = 1;
        CHECK_EQUAL(call(newer), PEAL_ERR_ARGUMENT);
    }
    check_impossible_sizes(call);
}

/* `expected` has its fields in the first `end` bytes. Whatever follows must be cleared, padding
 * too, since a later field may lie there. */
static void check_writer(const char *name, peal_status (*call)(void *given), const void *expected,
                         size_t end)
{
    for (size_t size = WORD; size <= end + 2 * WORD; size += WORD) {
        describe("%s of %zu bytes", name, size);
        char *given = memcpy(memset(page_end - size, 0xff, size), &size, WORD);
        size_t known = size < end ? size : end;
        CHECK_OK(call(given));
        CHECK(memcmp(given, &size, WORD) == 0);
        CHECK(memcmp(given + WORD, (const char *)expected + WORD, known - WORD) == 0);
        CHECK(all_zero(given + known, size - known));
    }
    check_impossible_sizes(call);
    CHECK_EQUAL(call(NULL), PEAL_ERR_ARGUMENT);
}

#define COVERS(given, type, field) (*(size_t *)(given) > offsetof(type, field))

static peal_request *request;
static int callbacks;
static void *last_user;

static void note_callback(peal_status status, void *user)
{
    CHECK_OK(status);
    callbacks++;
    last_user = user;
}

static peal_status put_in_region(void *given)
{
    last_user = NULL;
    callbacks = 0;
    peal_status status = peal_region_put(&key, 0, "x", 1, given);
    bool ran = status == PEAL_OK;
    CHECK_EQUAL(request != NULL, ran && COVERS(given, peal_async, request));
    CHECK_OK(request ? peal_request_wait(&request) : peal_flush_all());
    CHECK_EQUAL(callbacks, ran && COVERS(given, peal_async, callback));
    CHECK_EQUAL(last_user == &key, ran && COVERS(given, peal_async, user));
    return status;
}

static peal_status listen_and_close(void *given)
{
    peal_mailbox *mailbox;
    peal_status status = peal_mailbox_listen(address, given, &mailbox);
    if (status == PEAL_OK)
        peal_mailbox_close(mailbox);
    return status;
}

static peal_status connect_and_close(void *given)
{
    peal_connection *connection;
    peal_status status = peal_connection_open(address, given, TIMEOUT_NS, &connection);
    if (status == PEAL_OK)
        peal_connection_close(connection);
    return status;
}

static void serve_or_connect(int thread, void *mailbox)
{
    static atomic_bool done;
    const peal_mailbox_event *event;
    while (thread == 1 && !done)
        peal_mailbox_receive(mailbox, 1000000, &event);
    if (thread == 0) {
        peal_connection_options options = {.spin_ns = 1000};
        check_reader("peal_connection_options", connect_and_close, &options, sizeof options);
        done = true;
    }
}

/* With no controller named, the name is a file's. */
static peal_status open_device(void *given)
{
    peal_device *opened;
    peal_status status = peal_device_open("/proc/self/exe", given, &opened);
    if (status != PEAL_OK)
        return status;
    peal_device_info info = {.size = sizeof info};
    CHECK_OK(peal_device_describe(opened, &info));
    CHECK_EQUAL(!!(info.flags & PEAL_DEVICE_WRITE), COVERS(given, peal_device_options, flags));
    return peal_device_close(opened);
}

static peal_status create_queue(void *given)
{
    peal_queue *created;
    peal_status status = peal_queue_create(device, given, &created);
    return status == PEAL_OK ? peal_queue_destroy(created) : status;
}

static peal_status describe_device(void *given)
{
    return peal_device_describe(device, given);
}

static peal_status count_commands(void *given)
{
    return peal_queue_count(queue, given);
}

static void check_regions(void)
{
    char byte = 0;
    CHECK_OK(peal_init());
    CHECK_OK(peal_region_register(&byte, 1, &key));
    peal_async async = {.request = &request, .callback = note_callback, .user = &key};
    check_reader("peal_async", put_in_region, &async, sizeof async);
    CHECK_EQUAL(byte, 'x');
    CHECK_OK(peal_finalize());
}

static void check_mailboxes(void)
{
    (void)snprintf(address, sizeof address, "test-%d-sizes", getpid());
    peal_mailbox_options options = {.max_clients = 32, .max_message = 64, .spin_ns = 1000};
    check_reader("peal_mailbox_options", listen_and_close, &options, sizeof options);
    peal_mailbox *mailbox;
    CHECK_OK(peal_mailbox_listen(address, NULL, &mailbox));
    run_threads(2, serve_or_connect, mailbox);
    peal_mailbox_close(mailbox);
}

static void check_queues(void)
{
    peal_device_options null = {sizeof null, PEAL_CONTROLLER_NULL, PEAL_DEVICE_WRITE, NULL, 0, 0};
    check_reader("peal_device_options", open_device, &null, sizeof null);
    CHECK_OK(peal_device_open(NULL, &null, &device));
    peal_queue_options options = {.depth = 4, .timeout_ns = TIMEOUT_NS};
    check_reader("peal_queue_options", create_queue, &options, sizeof options);

    peal_device_info info = {.size = sizeof info};
    CHECK_OK(describe_device(&info));
    CHECK(info.block_size >= 512 && info.flags == PEAL_DEVICE_WRITE);
    check_writer("peal_device_info", describe_device, &info,
                 offsetof(peal_device_info, flags) + sizeof info.flags);

    CHECK_OK(peal_queue_create(device, NULL, &queue));
    CHECK_OK(peal_queue_flush(queue, NULL));
    peal_queue_counts counts = {.commands = 1, .doorbells = 1, .completions = 1};
    check_writer("peal_queue_counts", count_commands, &counts, sizeof counts);
    CHECK_OK(peal_device_close(device));
}

int main(void)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED && mprotect(pages, page, PROT_READ | PROT_WRITE) == 0);
    page_end = pages + page;
    check_regions();
    check_mailboxes();
    check_queues();
    return 0;
}

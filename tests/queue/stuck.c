/* Usage: stuck [job]
 * Waits in every way for controllers that never answer, for waits.sh. With no job it leaves after
 * three seconds. */
#include <unistd.h>

#include "support.h"

#define LONG (600 * SECOND)

enum way {
    READ,
    ROOM,
    WAIT,
    TEST_REQUEST,
    TEST_BUFFER,
    DESTROY,
    CLOSE,
    WAYS
};

static const char *flush(void *queue, unsigned number)
{
    (void)number;
    peal_queue_flush(queue, NULL);
    abort();
}

static const char *wait_in_one_way(void *shared, unsigned way)
{
    peal_queue *queue = ((peal_queue **)shared)[way];
    peal_command command = {PEAL_COMMAND_READ, .buffer = new_buffer(queue->device, BLOCK)};
    peal_queue_request request;
    if (way == READ)
        peal_queue_read(queue, 0, command.buffer, NULL);
    assert_ok(peal_queue_submit(queue, &command, &request));
    if (way == ROOM)
        group_join(group_start(8, flush, queue));
    else if (way == WAIT)
        peal_queue_wait(queue, &request, NULL);
    else if (way == DESTROY)
        peal_queue_destroy(queue);
    else if (way == CLOSE)
        peal_device_close(queue->device);
    while (way == TEST_REQUEST && peal_queue_test(queue, &request, NULL) == PEAL_PENDING)
        usleep(100);
    while (way == TEST_BUFFER && peal_buffer_test(queue->device, command.buffer) == PEAL_PENDING)
        usleep(100);
    abort();
}

int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1)
        assert_ok(peal_init());
    peal_queue *queues[WAYS];
    for (unsigned way = 0; way < WAYS; way++)
        queues[way] = new_queue(open_manual(NULL), 1, LONG);
    struct group *group = group_start(WAYS, wait_in_one_way, queues);
    if (argc > 1)
        group_join(group);
    sleep(3);
    _exit(0);
}

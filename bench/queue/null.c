/* Commands through Peal's queue to the controller that does nothing. */
#ifndef BENCH_PORTABLE

#include "job.h"
#include "rounds.h"

#include <peal/queue.h>

#define BLOCK 512

struct null {
    peal_queue *queue;
    peal_buffer buffer;
    uint64_t capacity;
};

/* Some reads lie past the end, so that a completion given to the wrong thread shows. */
static void issue(struct bench_queue_thread *thread)
{
    const struct null *null = thread->shared;
    peal_buffer part = peal_buffer_part(null->buffer, (size_t)thread->number * BLOCK, BLOCK);
    do {
        bool beyond = (thread->commands++ + thread->number) % 16 == 0;
        peal_status status = peal_queue_read(null->queue, beyond ? null->capacity : 0, part, NULL);
        thread->wrong += status != (beyond ? PEAL_ERR_DEVICE : PEAL_OK);
    } while (!*thread->stop);
}

struct bench_sample bench_queue_null(const struct bench_queue_load *load, double *per_doorbell)
{
    peal_device_options device_options = {sizeof device_options,
                                          .controller = PEAL_CONTROLLER_NULL};
    peal_queue_options queue_options = {sizeof queue_options, .depth = load->depth};
    peal_device_info info = {.size = sizeof info};
    peal_queue_counts counts = {.size = sizeof counts};
    peal_device *device;
    struct null null;
    if (peal_device_open(NULL, &device_options, &device) || peal_device_describe(device, &info) ||
        peal_buffer_alloc(device, (size_t)load->threads * BLOCK, &null.buffer) ||
        peal_queue_create(device, &queue_options, &null.queue))
        bench_fail("cannot make a queue of depth %u", load->depth);
    null.capacity = info.capacity;

    uint64_t commands;
    struct bench_sample sample = bench_queue_round(load, issue, &null, &commands);
    peal_queue_count(null.queue, &counts);
    sample.wrong += counts.commands != commands || counts.strays;
    *per_doorbell = (double)counts.commands / (double)counts.doorbells;
    peal_device_close(device);
    return sample;
}

#endif

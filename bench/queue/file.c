/* Random 4 KiB reads of a file, which is opened read-only. */
#ifndef BENCH_PORTABLE

#include "job.h"
#include "options.h"
#include "rounds.h"

#include <errno.h>
#include <fcntl.h>
#include <peal/queue.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PAGE 4096
#define SAMPLES 256 /* of each round's reads, compared afterwards with what pread gives */

struct read {
    peal_queue_request request;
    uint64_t offset;
    bool in_flight;
};

struct sample {
    uint64_t offset;
    char data[PAGE];
};

struct bench_queue_file {
    struct bench_queue_load load;
    peal_device *device;
    peal_queue *queue;
    peal_buffer buffer;
    peal_device_info info;
    int fd;
    uint64_t round;
    atomic_size_t sampled;
    struct sample samples[SAMPLES];
    struct read reads[];
};

static uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static peal_buffer page_of(const struct bench_queue_file *file, size_t place)
{
    return peal_buffer_part(file->buffer, place * PAGE, PAGE);
}

static void end_read(struct bench_queue_thread *thread, size_t place, bool wait)
{
    struct bench_queue_file *file = thread->shared;
    struct read *read = &file->reads[place];
    peal_status status = wait ? peal_queue_wait(file->queue, &read->request, NULL)
                              : peal_queue_test(file->queue, &read->request, NULL);
    if (status == PEAL_PENDING)
        return;
    read->in_flight = false;
    thread->wrong += status != PEAL_OK;
    size_t number = thread->commands++ % 61 == 0 ? file->sampled++ : SAMPLES;
    if (number < SAMPLES) {
        file->samples[number].offset = read->offset;
        memcpy(file->samples[number].data, page_of(file, place).data, PAGE);
    }
}

/* The thread waits for its oldest read, then replaces every one that has finished. */
static void issue(struct bench_queue_thread *thread)
{
    struct bench_queue_file *file = thread->shared;
    size_t first = (size_t)file->load.depth * thread->number / file->load.threads;
    size_t end = (size_t)file->load.depth * (thread->number + 1) / file->load.threads;
    uint64_t random = bench_settings.seed ^ file->round << 40 ^ (uint64_t)thread->number << 28;
    uint64_t issued = 0, *order = calloc(end - first, sizeof *order);
    if (!order)
        bench_fail("out of memory");
    do {
        size_t oldest = first;
        for (size_t place = first; place < end; place++) {
            struct read *read = &file->reads[place];
            if (read->in_flight)
                end_read(thread, place, false);
            if (!read->in_flight) {
                read->offset = next_random(&random) % (file->info.capacity / PAGE) * PAGE;
                peal_command command = {PEAL_COMMAND_READ, 0, read->offset, page_of(file, place)};
                peal_status status = peal_queue_submit(file->queue, &command, &read->request);
                if (status != PEAL_OK)
                    bench_fail("cannot submit a read: %s", peal_status_string(status));
                read->in_flight = true;
                order[place - first] = issued++;
            }
            if (order[place - first] < order[oldest - first])
                oldest = place;
        }
        end_read(thread, oldest, true);
    } while (!*thread->stop);
    for (size_t place = first; place < end; place++)
        if (file->reads[place].in_flight)
            end_read(thread, place, true);
    free(order);
}

struct bench_sample bench_queue_file_round(void *argument)
{
    struct bench_queue_file *file = argument;
    uint64_t reads;
    file->round++;
    file->sampled = 0;
    struct bench_sample sample = bench_queue_round(&file->load, issue, file, &reads);
    for (size_t i = 0; i < SAMPLES && i < file->sampled; i++) {
        char expected[PAGE];
        sample.wrong += pread(file->fd, expected, PAGE, (off_t)file->samples[i].offset) != PAGE ||
                        memcmp(expected, file->samples[i].data, PAGE) != 0;
    }
    return sample;
}

const char *bench_queue_file_objection(const char *path)
{
    static char complaint[320];
    peal_device *device;
    peal_device_info info = {.size = sizeof info};
    peal_status status = peal_device_open(path, NULL, &device);
    if (status != PEAL_OK) {
        snprintf(complaint, sizeof complaint, "cannot read %.200s: %s", path,
                 status == PEAL_ERR_UNSUPPORTED ? "not a file or block device" : strerror(errno));
        return complaint;
    }
    peal_device_describe(device, &info);
    peal_device_close(device);
    if (info.block_size > PAGE)
        return "--file has blocks larger than 4 KiB";
    return info.capacity < PAGE ? "--file is smaller than 4 KiB" : NULL;
}

struct bench_queue_file *bench_queue_file_open(const char *path,
                                               const struct bench_queue_load *load)
{
    peal_queue_options options = {sizeof options, .depth = load->depth};
    struct bench_queue_file *file = calloc(1, sizeof *file + load->depth * sizeof *file->reads);
    if (!file)
        bench_fail("out of memory");
    file->load = *load;
    file->info.size = sizeof file->info;
    file->fd = open(path, O_RDONLY | O_CLOEXEC);
    if (file->fd < 0 || peal_device_open(path, NULL, &file->device) ||
        peal_device_describe(file->device, &file->info) ||
        peal_buffer_alloc(file->device, (size_t)load->depth * PAGE, &file->buffer) ||
        peal_queue_create(file->device, &options, &file->queue))
        bench_fail("cannot make a queue of depth %u on %s", load->depth, path);
    posix_fadvise(file->fd, 0, 0, POSIX_FADV_RANDOM);
    return file;
}

uint32_t bench_queue_file_flags(const struct bench_queue_file *file)
{
    return file->info.flags;
}

void bench_queue_file_close(struct bench_queue_file *file)
{
    peal_device_close(file->device);
    close(file->fd);
    free(file);
}

#endif

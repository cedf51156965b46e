/* 256 threads gather random records from a file, through one queue pair of depth 64. */
#include <pthread.h>

#include "records.h"

#define THREADS 256

static peal_queue *queue;
static peal_buffer records;
static uint64_t *offsets;

static void *gather(void *first)
{
    for (size_t i = (uintptr_t)first; i < records.size / RECORD; i += THREADS) {
        peal_buffer record = peal_buffer_part(records, i * RECORD, RECORD);
        peal_completion completion;
        peal_status status = peal_queue_read(queue, offsets[i], record, &completion);
        if (status != PEAL_OK)
            fprintf(stderr, "record %zu: %s: %s\n", i, peal_status_string(status),
                    peal_completion_string(&completion));
    }
    return NULL;
}

int main(int argc, char **argv)
{
    size_t count = count_wanted(argc, argv);
    peal_device *device;
    peal_queue_options options = {sizeof options, .depth = 64};
    must(peal_device_open(argv[1], NULL, &device), argv[1]);
    must(peal_queue_create(device, &options, &queue), "making a queue");
    must(peal_buffer_alloc(device, count * RECORD, &records), "allocating records");
    offsets = choose_offsets(device, count);

    double start = seconds_now();
    pthread_t threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++) {
        errno = pthread_create(&threads[i], NULL, gather, (void *)i);
        must(errno ? PEAL_ERR_SYSTEM : PEAL_OK, "starting a thread");
    }
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);

    int status = report(argv[1], offsets, records, seconds_now() - start);
    must(peal_device_close(device), "closing");
    free(offsets);
    return status;
}

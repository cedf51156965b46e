/* The rounds of the queue suite. */
#ifndef BENCH_QUEUE_ROUNDS_H
#define BENCH_QUEUE_ROUNDS_H

#include "measure.h"

#include <stdatomic.h>

/* The same for every case of a round. */
struct bench_queue_load {
    unsigned threads, depth;
    uint64_t milliseconds;
};

/* One thread's part of a round. It issues commands until `stop`, and counts them. */
struct bench_queue_thread {
    void *shared;
    const atomic_bool *stop;
    unsigned number;
    uint64_t commands, wrong;
};

/* The value is commands a second, from when all threads may start until the last has ended.
 * `commands` gets their number. */
struct bench_sample bench_queue_round(const struct bench_queue_load *load,
                                      void (*body)(struct bench_queue_thread *thread), void *shared,
                                      uint64_t *commands);

/* Each thread has one command in flight. */
struct bench_sample bench_queue_null(const struct bench_queue_load *load, double *per_doorbell);
struct bench_sample bench_queue_mutex(const struct bench_queue_load *load);

/* Random 4 KiB reads. The threads keep `depth` of them in flight together. */
struct bench_queue_file;
const char *bench_queue_file_objection(const char *path);
struct bench_queue_file *bench_queue_file_open(const char *path,
                                               const struct bench_queue_load *load);
struct bench_sample bench_queue_file_round(void *file);
void bench_queue_file_close(struct bench_queue_file *file);

/* The PEAL_DEVICE_ flags in effect. */
uint32_t bench_queue_file_flags(const struct bench_queue_file *file);

#endif

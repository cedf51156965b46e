/* Runs threads for a fixed time. */
#ifndef BENCH_PORTABLE

#include "rounds.h"

#include "job.h"
#include "options.h"

#include <pthread.h>
#include <stdalign.h>
#include <time.h>

struct runner {
    alignas(128) struct bench_queue_thread thread;
    void (*body)(struct bench_queue_thread *thread);
    pthread_t id;
};

static pthread_barrier_t start_barrier;
static alignas(128) atomic_bool stop;

static void *run(void *argument)
{
    struct runner *runner = argument;
    pthread_barrier_wait(&start_barrier);
    runner->body(&runner->thread);
    return NULL;
}

struct bench_sample bench_queue_round(const struct bench_queue_load *load,
                                      void (*body)(struct bench_queue_thread *thread), void *shared,
                                      uint64_t *commands)
{
    static struct runner runners[BENCH_MAX_THREADS];
    stop = false;
    pthread_barrier_init(&start_barrier, NULL, load->threads + 1);
    for (unsigned i = 0; i < load->threads; i++) {
        runners[i] = (struct runner){{.shared = shared, .stop = &stop, .number = i}, .body = body};
        if (pthread_create(&runners[i].id, NULL, run, &runners[i]) != 0)
            bench_fail("cannot start %u threads", load->threads);
    }
    uint64_t start = bench_nanoseconds();
    pthread_barrier_wait(&start_barrier);
    struct timespec length = {(time_t)(load->milliseconds / 1000),
                              (long)(load->milliseconds % 1000 * 1000000)};
    nanosleep(&length, NULL);
    stop = true;

    struct bench_sample sample = {0};
    *commands = 0;
    for (unsigned i = 0; i < load->threads; i++) {
        pthread_join(runners[i].id, NULL);
        *commands += runners[i].thread.commands;
        sample.wrong += runners[i].thread.wrong;
    }
    sample.value = 1e9 * (double)*commands / (double)(bench_nanoseconds() - start);
    pthread_barrier_destroy(&start_barrier);
    return sample;
}

#endif

/* Starts and ends the job, combines values across it, and times kernels. */
#include "job.h"

#include "suite.h"

#include <pthread.h>
#include <shmem.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define ALIGNMENT 128 /* no two allocations share a pair of cache lines */

static struct exchange {
    uint64_t offered, combined;
} * exchange;

void bench_job_start(bool threaded)
{
    int provided = SHMEM_THREAD_SINGLE;
    if (!threaded)
        shmem_init();
    else if (shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided) != 0 ||
             provided != SHMEM_THREAD_MULTIPLE)
        bench_fail("this OpenSHMEM does not support threads");
    exchange = bench_symmetric_alloc(sizeof *exchange);
}

void bench_job_end(void)
{
    shmem_free(exchange);
    shmem_finalize();
}

void bench_fail(const char *format, ...)
{
    char message[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "peal-bench: PE %d: %s\n", shmem_my_pe(), message);
    shmem_global_exit(BENCH_EXIT_FAILED);
    abort();
}

void *bench_symmetric_alloc(size_t size)
{
    void *memory = shmem_align(ALIGNMENT, size);
    if (!memory)
        bench_fail("no room for %zu bytes of symmetric memory", size);
    memset(memory, 0, size);
    shmem_barrier_all();
    return memory;
}

static uint64_t combine(uint64_t value, bool sum)
{
    exchange->offered = value;
    shmem_barrier_all();
    if (shmem_my_pe() == 0) {
        for (int pe = 1; pe < shmem_n_pes(); pe++) {
            uint64_t other;
            shmem_getmem(&other, &exchange->offered, sizeof other, pe);
            if (sum)
                value += other;
            else if (other > value)
                value = other;
        }
        exchange->combined = value;
    }
    shmem_barrier_all();
    shmem_getmem(&value, &exchange->combined, sizeof value, 0);
    return value;
}

uint64_t bench_sum(uint64_t value)
{
    return combine(value, true);
}

uint64_t bench_max(uint64_t value)
{
    return combine(value, false);
}

struct bench_share bench_share_of(size_t items, int thread)
{
    size_t threads = bench_settings.threads, number = (size_t)thread;
    return (struct bench_share){thread, items * number / threads, items * (number + 1) / threads};
}

uint64_t bench_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

struct worker {
    pthread_t thread;
    pthread_barrier_t *start_barrier;
    bench_kernel *kernel;
    const void *argument;
    struct bench_share share;
};

static void *work(void *argument)
{
    struct worker *worker = argument;
    pthread_barrier_wait(worker->start_barrier);
    worker->kernel(worker->argument, worker->share);
    pthread_barrier_wait(worker->start_barrier);
    return NULL;
}

double bench_time(bench_kernel *kernel, const void *argument, size_t items)
{
    static struct worker workers[BENCH_MAX_THREADS];
    int threads = (int)bench_settings.threads;
    pthread_barrier_t start_barrier;
    pthread_barrier_init(&start_barrier, NULL, (unsigned)threads);
    for (int i = 0; i < threads; i++) {
        workers[i] = (struct worker){.start_barrier = &start_barrier,
                                     .kernel = kernel,
                                     .argument = argument,
                                     .share = bench_share_of(items, i)};
        if (i > 0 && pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0)
            bench_fail("cannot start thread %d", i);
    }

    shmem_barrier_all();
    uint64_t start = bench_nanoseconds();
    work(&workers[0]);
    shmem_barrier_all();
    uint64_t elapsed = bench_nanoseconds() - start;

    for (int i = 1; i < threads; i++)
        pthread_join(workers[i].thread, NULL);
    pthread_barrier_destroy(&start_barrier);
    return (double)bench_max(elapsed) * 1e-9;
}

/* The job as the suites need it: start, end, agreement between PEs, and timed work on threads. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void bench_job_start(bool threaded);
void bench_job_end(void);

/* Ends the whole job with a message. */
_Noreturn void bench_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Zeroed, with all pages present, or the job ends. Collective; released by shmem_free. */
void *bench_symmetric_alloc(size_t size);

/* Collective; every PE gets the result. */
uint64_t bench_sum(uint64_t value);
uint64_t bench_max(uint64_t value);

uint64_t bench_nanoseconds(void);

/* One thread's part of the work: items begin to end - 1. */
struct bench_share {
    int thread;
    size_t begin, end;
};

struct bench_share bench_share_of(size_t items, int thread);

typedef void bench_kernel(const void *argument, struct bench_share share);

/* Runs the kernel on --threads threads of every PE. Collective. Returns the slowest PE's seconds,
 * from an opening barrier to the end of a closing one. */
double bench_time(bench_kernel *kernel, const void *argument, size_t items);

#endif

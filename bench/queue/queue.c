/* The queue suite: the command queue alone, against a mutex, and reading a file. */
#ifndef BENCH_PORTABLE

#include "rounds.h"
#include "suite.h"

#include <peal/queue.h>
#include <shmem.h>
#include <stdio.h>

static const char *path;
static uint64_t depth, milliseconds;

static const struct bench_option options[] = {
    {"--file", "PATH", "a file or block device for file-read; it is only read", .text = &path},
    {"--depth", "N", "commands that the queue holds", "64", NULL, 1, 32767, .number = &depth},
    {"--time", "MS", "duration of a round", "300", "100", 1, 3600000, .number = &milliseconds},
    {0},
};

static struct bench_sample sample_null(void *load)
{
    double per_doorbell;
    return bench_queue_null(load, &per_doorbell);
}

static struct bench_sample sample_mutex(void *load)
{
    return bench_queue_mutex(load);
}

static struct bench_sample sample_doorbells(void *load)
{
    double per_doorbell;
    struct bench_sample sample = bench_queue_null(load, &per_doorbell);
    sample.value = per_doorbell;
    return sample;
}

/* The last has a way of its own. */
static const struct {
    const char *name, *unit;
    unsigned threads;
    struct bench_sample (*sample)(void *load), (*floor)(void *load);
} cases[] = {
    {"null/1", "1/s", 1, sample_null, sample_mutex},
    {"null/64", "1/s", 64, sample_null, sample_mutex},
    {"mutex/64", "1/s", 64, sample_mutex, NULL},
    {"commands-per-doorbell", "ratio", 64, sample_doorbells, NULL},
    {"file-read", "1/s", 0, NULL, NULL},
};
#define CASES (sizeof cases / sizeof cases[0])

static const char *case_name(size_t number)
{
    return number < CASES ? cases[number].name : NULL;
}

static bool is_wanted(size_t number)
{
    return bench_selected(cases[number].name) && (cases[number].sample || path);
}

static size_t count_wanted(void)
{
    size_t count = 0;
    for (size_t i = 0; i < CASES; i++)
        count += is_wanted(i);
    return count;
}

static const char *objection(void)
{
    if (shmem_n_pes() > 1)
        return "queue runs in one process, with no launcher";
    if (!count_wanted())
        return "file-read needs --file";
    if (path && bench_settings.threads > depth)
        return "--threads is more than --depth";
    return path ? bench_queue_file_objection(path) : NULL;
}

static void measure_file(const char *name, const char *unit)
{
    struct bench_queue_load load = {(unsigned)bench_settings.threads, (unsigned)depth,
                                    milliseconds};
    struct bench_queue_file *file = bench_queue_file_open(path, &load);
    uint32_t flags = bench_queue_file_flags(file);
    if (flags & PEAL_DEVICE_CACHED)
        fprintf(stderr, "peal-bench: no O_DIRECT for %s; reading through the page cache\n", path);
    const struct bench_parameter parameters[] = {{"direct", !(flags & PEAL_DEVICE_CACHED)},
                                                 {"io_uring", !(flags & PEAL_DEVICE_NO_URING)},
                                                 {0}};
    bench_measure(&(struct bench_measurement){name, unit, parameters, bench_queue_file_round,
                                              .argument = file});
    bench_queue_file_close(file);
}

static void run(void)
{
    const struct bench_parameter parameters[] = {{"depth", depth}, {"time_ms", milliseconds}, {0}};
    bench_report_begin("queue", parameters, count_wanted());
    for (size_t i = 0; i < CASES; i++) {
        struct bench_queue_load load = {cases[i].threads, (unsigned)depth, milliseconds};
        const struct bench_parameter callers[] = {{"callers", load.threads}, {0}};
        if (is_wanted(i) && cases[i].sample)
            bench_measure(&(struct bench_measurement){cases[i].name, cases[i].unit, callers,
                                                      cases[i].sample, cases[i].floor, &load});
        else if (is_wanted(i))
            measure_file(cases[i].name, cases[i].unit);
    }
    bench_report_end();
}

const struct bench_suite bench_queue_suite = {
    .name = "queue",
    .summary =
        "commands through one queue pair, with a mutex as the floor; --threads is for file-read",
    .options = options,
    .case_name = case_name,
    .objection = objection,
    .run = run,
};

#endif

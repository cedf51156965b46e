/* The latency suite: the time of one small access, and the bandwidth of large ones. */
#include "suite.h"

#include "alloc.h"
#include "job.h"
#include "passes.h"

#include <shmem.h>

enum {
    MAX_BLOCKS = 1024
};

enum kind {
    HEAP_WORD,
    GLOBAL_WORD,
    BLOCK,
    ROUND_TRIP
};

static const struct latency_case {
    const char *name;
    enum kind kind;
    enum access access;
    bool computing;
} cases[] = {
    {"put", HEAP_WORD, ACCESS_PUT, false},
    {"put-global", GLOBAL_WORD, ACCESS_PUT, false},
    {"get", HEAP_WORD, ACCESS_GET, false},
    {"get-global", GLOBAL_WORD, ACCESS_GET, false},
    {"fetch-add", HEAP_WORD, ACCESS_FETCH_ADD, false},
    {"fetch-add-global", GLOBAL_WORD, ACCESS_FETCH_ADD, false},
    {"ping-pong", ROUND_TRIP, ACCESS_PUT, false},
    {"put-bandwidth", BLOCK, ACCESS_PUT, false},
    {"get-bandwidth", BLOCK, ACCESS_GET, false},
#ifndef BENCH_PORTABLE /* a library without passive progress would hang */
    {"fetch-add-computing", HEAP_WORD, ACCESS_FETCH_ADD, true},
    {"put-bandwidth-computing", BLOCK, ACCESS_PUT, true},
#endif
    {0},
};

static const struct bench_option options[] = {BENCH_TIME_OPTION, {0}};

static _Alignas(128) long global_words[SMALL_WORDS];

static const char *case_name(size_t number)
{
    return cases[number].name;
}

static const char *objection(void)
{
    if (shmem_n_pes() < 2)
        return "latency needs at least 2 PEs; start it with pealrun -n 2";
    return bench_settings.threads > 1 ? "latency runs on one thread" : NULL;
}

static struct bench_sample sample_bandwidth(void *argument)
{
    struct bench_sample sample = bench_sample_paced(argument);
    sample.value = (double)(BLOCK_WORDS * sizeof(long)) / sample.value * 1e3;
    return sample;
}

static void measure_case(const struct latency_case *present, struct route heap)
{
    heap.access = present->access;
    heap.computing = present->computing;
    struct route global = heap;
    global.words = global_words;

    struct bench_paced_case run = {.pace = {word_pass, &heap, SMALL_WORDS, 0}};
    struct bench_measurement measurement = {present->name,      "ns", NULL,
                                            bench_sample_paced, NULL, &run};
    switch (present->kind) {
    case HEAP_WORD:
        break;
    case GLOBAL_WORD:
        run.floor = run.pace;
        run.pace.argument = &global;
        measurement.sample_floor = bench_sample_paced_floor;
        break;
    case BLOCK:
        run.pace = (struct bench_pace){block_pass, &heap, MAX_BLOCKS, 0};
        measurement.unit = "MB/s";
        measurement.sample = sample_bandwidth;
        break;
    case ROUND_TRIP:
        run.pace = (struct bench_pace){ping_pong_pass, &heap, MAX_ROUND_TRIPS, 0};
        run.floor = (struct bench_pace){round_trip_floor_pass, &heap, MAX_ROUND_TRIPS, 0};
        if (!bench_settings.no_floor && route_shares_memory(&heap))
            measurement.sample_floor = bench_sample_paced_floor;
        break;
    }
    bench_measure(&measurement);
}

static void run_suite(void)
{
    const size_t block_size = BLOCK_WORDS * sizeof(long);
    struct route heap = {.pe = shmem_my_pe(), .target = shmem_n_pes() - 1};
    heap.words = bench_symmetric_alloc(block_size);
    heap.flag = bench_symmetric_alloc(sizeof *heap.flag);
    heap.local = bench_private_alloc(block_size, NULL);

    size_t rows = 0;
    for (const struct latency_case *present = cases; present->name; present++)
        rows += bench_selected(present->name);
    const struct bench_parameter parameters[] = {{"round_ms", bench_round_milliseconds}, {0}};
    bench_report_begin(bench_latency_suite.name, parameters, rows);
    for (const struct latency_case *present = cases; present->name; present++)
        if (bench_selected(present->name))
            measure_case(present, heap);
    bench_report_end();

    bench_private_free(heap.local, block_size);
    shmem_free(heap.flag);
    shmem_free(heap.words);
}

const struct bench_suite bench_latency_suite = {
    .name = "latency",
    .summary = "8-byte accesses and 1 MiB transfers from the first PE to the last.\n"
               "The floor of an access to a global is the same access to the heap.",
    .options = options,
    .case_name = case_name,
    .objection = objection,
    .run = run_suite,
};

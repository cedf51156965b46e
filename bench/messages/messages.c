/* The messages suite: active messages of each kind and size, in each pattern. */
#include "suite.h"

#include "job.h"
#include "latency/passes.h"
#include "passes.h"

#include <gasnetex.h>
#include <shmem.h>
#include <stdio.h>

enum {
    MAX_MESSAGES = 1 << 22,
    MAX_CASES = PATTERNS * (1 + 4 * BENCH_MAX_LIST)
};

static struct bench_list sizes;
static bool threaded;

static const struct bench_option options[] = {
    {"--bytes", "N,...", "payload sizes; Mediums take those up to 65408",
     "8,64,1024,8192,65408,2097152", "64,8192", 1, gex_AM_LUBRequestLong(), .list = &sizes},
    {"--par", NULL, "start GASNet as a GASNET_PAR client, not a GASNET_SEQ one", .flag = &threaded},
    BENCH_TIME_OPTION,
    {0},
};

static struct message_case {
    char name[40];
    struct traffic traffic;
} cases[MAX_CASES];
static size_t n_cases;

static void add_case(struct traffic traffic)
{
    static const char *const patterns[] = {"ping-reply", "ping-request", "flood", "flood-reply",
                                           "flood-both"};
    struct message_case *added = &cases[n_cases++];
    added->traffic = traffic;
    if (traffic.kind == SHORT_MESSAGE)
        snprintf(added->name, sizeof added->name, "%s/short", patterns[traffic.pattern]);
    else
        snprintf(added->name, sizeof added->name, "%s/%s%s/%zu", patterns[traffic.pattern],
                 traffic.kind == LONG_MESSAGE ? "long" : "medium", traffic.negotiated ? "-np" : "",
                 traffic.size);
}

static void list_cases(void)
{
    for (enum pattern pattern = 0; pattern < PATTERNS; pattern++) {
        add_case((struct traffic){pattern, SHORT_MESSAGE, false, 0});
        for (enum message_kind kind = MEDIUM_MESSAGE; kind <= LONG_MESSAGE; kind++)
            for (int negotiated = 0; negotiated <= 1; negotiated++)
                for (size_t i = 0; i < sizes.count; i++)
                    if (kind == LONG_MESSAGE || sizes.items[i] <= gex_AM_LUBRequestMedium())
                        add_case((struct traffic){pattern, kind, negotiated, sizes.items[i]});
    }
}

static const char *case_name(size_t number)
{
    if (!n_cases)
        list_cases();
    return number < n_cases ? cases[number].name : NULL;
}

static const char *objection(void)
{
    if (shmem_n_pes() < 2)
        return "messages needs at least 2 PEs; start it with pealrun -n 2";
    return bench_settings.threads > 1 ? "messages runs on one thread" : NULL;
}

static void run_suite(void)
{
    size_t rows = 0, largest = 0;
    for (size_t i = 0; case_name(i); i++) {
        rows += bench_selected(cases[i].name);
        largest = cases[i].traffic.size > largest ? cases[i].traffic.size : largest;
    }
    traffic_start(threaded, largest);
    struct route route = {.pe = shmem_my_pe(), .target = shmem_n_pes() - 1};
    route.words = bench_symmetric_alloc(sizeof *route.words);
    bool has_floor = !bench_settings.no_floor && route_shares_memory(&route);

    const struct bench_parameter parameters[] = {
        {"par", threaded}, {"round_ms", bench_round_milliseconds}, {0}};
    bench_report_begin(bench_messages_suite.name, parameters, rows);
    for (size_t i = 0; i < n_cases; i++) {
        struct bench_paced_case run = {{traffic_pass, &cases[i].traffic, MAX_MESSAGES, 0},
                                       {round_trip_floor_pass, &route, MAX_ROUND_TRIPS, 0}};
        if (bench_selected(cases[i].name))
            bench_measure(&(struct bench_measurement){cases[i].name, "ns", NULL, bench_sample_paced,
                                                      has_floor ? bench_sample_paced_floor : NULL,
                                                      &run});
    }
    bench_report_end();
    shmem_free(route.words);
}

const struct bench_suite bench_messages_suite = {
    .name = "messages",
    .summary = "active messages between the first PE and the last, through GASNet-EX.\n"
               "A ping waits for its answer, a reply or a request; a flood does not. A value is\n"
               "the time for one request, with any answer. The floor is one round trip. In the\n"
               "-np cases the payload is negotiated, and copied into the library's buffer.",
    .options = options,
    .case_name = case_name,
    .objection = objection,
    .run = run_suite,
};

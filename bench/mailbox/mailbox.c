/* The mailbox suite: its options, and the list of its cases. */
#include "suite.h"

#include "cases.h"
#include "pace.h"
#include "partner.h"

#include <shmem.h>
#include <stdio.h>
#include <string.h>

static struct bench_list clients;
static struct mailbox_case cases[20 * BENCH_MAX_LIST];
static size_t n_cases;

static const struct bench_option options[] = {
    {"--clients", "LIST", "numbers of connected clients", "1,16,256,4096", "1,256,4096", 1,
     MAX_CLIENTS, .list = &clients},
    {"--time", "MS", "duration of a round", "25", "10", 1, 3600000,
     .number = &bench_round_milliseconds},
    {0},
};

static void add(const char *name, void (*measure)(const struct mailbox_case *), size_t count,
                const struct form *form)
{
    struct mailbox_case *added = &cases[n_cases];
    *added = (struct mailbox_case){.measure = measure, .clients = count, .form = form};
    snprintf(added->name, sizeof added->name, "%s%s/%zu", name, form ? form->name : "", count);
    for (const struct mailbox_case *earlier = cases; earlier < added; earlier++)
        if (strcmp(earlier->name, added->name) == 0)
            return;
    n_cases++;
}

static void add_each_form(const char *name, void (*measure)(const struct mailbox_case *),
                          size_t count)
{
    for (const struct form *form = scan_forms(); form->name; form++)
        add(name, measure, count, form);
}

static void list_cases(void)
{
    size_t most = 0;
    for (size_t i = 0; i < clients.count; i++) {
        add("round-trip", measure_round_trip, clients.items[i], NULL);
        most = size_max(most, clients.items[i]);
    }
    for (size_t i = 0; i < clients.count; i++)
        add("unix-socket", measure_unix_socket, clients.items[i], NULL);
    add("pipelined", measure_pipelined, 1, NULL);
    add("tcp-round-trip", measure_tcp_round_trip, 1, NULL);
    add("tcp-pipelined", measure_tcp_pipelined, 1, NULL);
    add("idle-cpu", measure_idle_cpu, most, NULL);
    add("idle-memory", measure_idle_memory, most, NULL);
    for (size_t i = 0; i < clients.count; i++)
        add_each_form("scan-", measure_scan, clients.items[i]);
#ifdef BENCH_UCX_LIBDIR
    for (size_t i = 0; i < clients.count; i++) {
        add("notify", measure_notify, clients.items[i], NULL);
        add_each_form("offsets-", measure_offsets, clients.items[i]);
        add_each_form("flags-", measure_flags, clients.items[i]);
    }
#endif
}

static const char *case_name(size_t number)
{
    if (n_cases == 0)
        list_cases();
    return number < n_cases ? cases[number].name : NULL;
}

static const char *objection(void)
{
    return bench_settings.threads > 1 ? "mailbox runs on one thread" : NULL;
}

static void run_cases(void)
{
    size_t rows = 0;
    for (size_t i = 0; case_name(i); i++)
        rows += bench_selected(cases[i].name);
    const struct bench_parameter parameters[] = {
        {"bytes", MESSAGE_WORDS * sizeof(uint64_t)}, {"round_ms", bench_round_milliseconds}, {0}};
    bench_report_begin(bench_mailbox_suite.name, parameters, rows);
    floor_start();
    for (size_t i = 0; i < n_cases; i++)
        if (bench_selected(cases[i].name))
            cases[i].measure(&cases[i]);
    floor_stop();
    bench_report_end();
}

static void run_suite(void)
{
    partner_choose_cores();
    if (shmem_my_pe() == 0)
        run_cases();
    shmem_barrier_all();
}

const struct bench_suite bench_mailbox_suite = {
    .name = "mailbox",
    .summary =
        "64-byte requests to a server process, each from a randomly chosen client.\n"
        "It needs no launcher. notify, offsets and flags are three ways to learn of a\n"
        "request, all over UCX. The floor of unix-socket is the mailbox, that of a tcp row\n"
        "is a plain socket with one send and one receive call a message, and that of a scan\n"
        "is the scalar scan; the others have the round-trip floor.",
    .options = options,
    .case_name = case_name,
    .objection = objection,
    .run = run_suite,
};

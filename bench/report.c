/* Prints results to standard output and progress to the controlling terminal. */
#include "report.h"

#include "options.h"

#include <fcntl.h>
#include <inttypes.h>
#include <shmem.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct {
    const char *suite;
    const struct bench_parameter *parameters;
    size_t rows, rows_done;
    int terminal;
} report = {.terminal = -1};

/* Under a launcher standard output is a pipe, so the terminal has to be opened by name. */
static int open_terminal(void)
{
    const char *type = getenv("TERM");
    if (bench_settings.no_progress || !type || strcmp(type, "dumb") == 0)
        return -1;
    signal(SIGTTOU, SIG_IGN); /* a PE need not be in the foreground process group */
    return open("/dev/tty", O_WRONLY | O_NOCTTY | O_CLOEXEC);
}

static void erase_progress(void)
{
    if (report.terminal >= 0)
        dprintf(report.terminal, "\r\033[K");
}

void bench_report_begin(const char *suite, const struct bench_parameter *parameters, size_t rows)
{
    if (shmem_my_pe() != 0)
        return;
    report.suite = suite;
    report.parameters = parameters;
    report.rows = rows;
    report.terminal = open_terminal();
    if (bench_settings.json)
        return;
    printf("%s: pes %d, threads %" PRIu64, suite, shmem_n_pes(), bench_settings.threads);
    for (; parameters->name; parameters++)
        printf(", %s %" PRIu64, parameters->name, parameters->value);
    printf(", rounds %" PRIu64 ", seed %" PRIu64 "\n", bench_settings.rounds, bench_settings.seed);
    printf("%-28s %12s %-5s %12s %7s  %s\n", "case", "value", "unit", "floor", "ratio", "check");
    fflush(stdout);
}

/* A forwarded row may reach the terminal after the next progress line. That line is shorter than
 * any row and leaves the cursor at its start, so the row covers it. */
void bench_report_progress(const char *name, size_t round)
{
    if (report.terminal >= 0)
        dprintf(report.terminal, "\r[%zu/%zu] %.28s, round %zu/%" PRIu64 "\033[K\r",
                report.rows_done + 1, report.rows, name, round, bench_settings.rounds);
}

static void print_json_parameters(const struct bench_parameter *parameters)
{
    for (; parameters && parameters->name; parameters++)
        printf(",\"%s\":%" PRIu64, parameters->name, parameters->value);
}

static void print_json(const struct bench_row *row)
{
    printf("{\"name\":\"%s\",\"value\":%.6g,\"unit\":\"%s\"", row->name, row->value, row->unit);
    if (row->has_floor)
        printf(",\"floor\":%.6g,\"ratio\":%.4g", row->floor, row->ratio);
    printf(",\"wrong\":%" PRIu64 ",\"suite\":\"%s\",\"pes\":%d,\"threads\":%" PRIu64, row->wrong,
           report.suite, shmem_n_pes(), bench_settings.threads);
    print_json_parameters(report.parameters);
    print_json_parameters(row->parameters);
    printf(",\"rounds\":%" PRIu64 ",\"seed\":%" PRIu64 "}\n", bench_settings.rounds,
           bench_settings.seed);
}

static void print_table_row(const struct bench_row *row)
{
    printf("%-28s %12.2f %-5s ", row->name, row->value, row->unit);
    if (row->has_floor)
        printf("%12.2f %7.3f  ", row->floor, row->ratio);
    else
        printf("%12s %7s  ", "-", "-");
    if (row->wrong)
        printf("%" PRIu64 " WRONG\n", row->wrong);
    else
        puts("ok");
}

void bench_report_row(const struct bench_row *row)
{
    if (shmem_my_pe() != 0)
        return;
    erase_progress();
    if (bench_settings.json)
        print_json(row);
    else
        print_table_row(row);
    fflush(stdout);
    report.rows_done++;
}

void bench_report_end(void)
{
    if (report.terminal >= 0)
        close(report.terminal);
    report.terminal = -1;
}

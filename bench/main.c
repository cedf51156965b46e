/* peal-bench: chooses a suite, reads its options and runs it on every PE. */
#include "job.h"
#include "measure.h"
#include "suite.h"

#include <shmem.h>
#include <stdio.h>
#include <string.h>

static const struct bench_suite *const suites[] = {
    &bench_updates_suite,  &bench_latency_suite, &bench_memory_suite, &bench_collectives_suite,
    &bench_messages_suite, &bench_mailbox_suite, &bench_queue_suite,  &bench_streams_suite};
#define SUITES (sizeof suites / sizeof suites[0])

static const struct bench_suite *find_suite(const char *name)
{
    for (size_t i = 0; i < SUITES; i++)
        if (suites[i] && strcmp(suites[i]->name, name) == 0)
            return suites[i];
    return NULL;
}

static const char *read_command(int argc, char **argv, const struct bench_suite **chosen)
{
    static char complaint[160];
    if (argc < 2)
        return "name a suite";
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        bench_settings.help = true;
        return NULL;
    }
    const struct bench_suite *suite = *chosen = find_suite(argv[1]);
    if (!suite) {
        snprintf(complaint, sizeof complaint, "'%.100s' is not a suite", argv[1]);
        return complaint;
    }
    const char *problem = bench_options_parse(suite->options, argc - 1, argv + 1);
    return problem ? problem : bench_check_selection(suite->case_name);
}

static void print_help(const struct bench_suite *only)
{
    puts("Usage: [pealrun -n PES] peal-bench SUITE [OPTION]...\n\n"
         "Each round times the floor, which is the same work with no library in the way, and then\n"
         "the case. A row gives both figures of the round with the median ratio.\n"
         "Every result is checked. The status is 1 after a wrong one, and 2 for a bad option.\n\n"
         "Options of every suite, with [defaults]:");
    bench_options_describe(bench_common_options);
    for (size_t i = 0; i < SUITES; i++) {
        if (!suites[i] || (only && suites[i] != only))
            continue;
        printf("\nSuite %s: %s\n", suites[i]->name, suites[i]->summary);
        bench_options_describe(suites[i]->options);
    }
}

static void print_cases(const struct bench_suite *suite)
{
    for (size_t i = 0; suite->case_name(i); i++)
        if (bench_selected(suite->case_name(i)))
            puts(suite->case_name(i));
}

static int run_suite(const struct bench_suite *suite)
{
    suite->run();
    unsigned failed = bench_failed_cases();
    if (failed && shmem_my_pe() == 0)
        fprintf(stderr, "peal-bench: wrong results in %u %s\n", failed,
                failed == 1 ? "case" : "cases");
    return failed ? BENCH_EXIT_FAILED : 0;
}

int main(int argc, char **argv)
{
    const struct bench_suite *suite = NULL;
    const char *problem = read_command(argc, argv, &suite);

    /* Even a refusal joins the job, so that one PE speaks for all. */
    bench_job_start(!problem && bench_settings.threads > 1);
    if (!problem && suite && !bench_settings.help && !bench_settings.list)
        problem = suite->objection();
    bool speaks = shmem_my_pe() == 0;
    int status = 0;
    if (problem) {
        if (speaks)
            fprintf(stderr, "peal-bench: %s\nTry 'peal-bench --help'.\n", problem);
        status = BENCH_EXIT_USAGE;
    } else if (bench_settings.help || !suite) {
        if (speaks)
            print_help(suite);
    } else if (bench_settings.list) {
        if (speaks)
            print_cases(suite);
    } else {
        status = run_suite(suite);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("peal-bench: cannot write to standard output\n", stderr);
        status = BENCH_EXIT_FAILED;
    }
    bench_job_end();
    return speaks ? status : 0;
}

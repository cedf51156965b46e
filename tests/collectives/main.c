/* collectives-suites SUITE [CASE]: runs a suite's cases, or one of them, in a single job. */
#include "suites.h"

static uint64_t seed;

uint64_t stream_of(int trial, int pe)
{
    return random_at(seed * MAX_PES + (uint64_t)n_pes, (uint64_t)trial * 1000 + (uint64_t)pe + 1);
}

void skip_job(const char *reason)
{
    printf("skipped: %s\n", reason);
    CHECK_OK(peal_finalize());
    exit(EXIT_SKIPPED);
}

static void start(void)
{
    CHECK_OK(peal_init());
}

static void end(void)
{
    CHECK_OK(peal_finalize());
}

static const test_suite suites[] = {
    {"small", start, end, {reduction_cases, exchange_cases, failure_cases}},
    {"sort", start, end, {sort_cases}},
    {"many", start, end, {few_exchange_cases, few_sort_cases}},
    {"no_ptrace", start, end, {no_ptrace_cases}},
    {"threads", start, end, {thread_cases}},
    {"memory", start, end, {memory_cases}},
    {"huge", start, end, {huge_cases}},
};

int main(int argc, char **argv)
{
    const char *given = getenv("TEST_SEED");
    seed = given ? strtoull(given, NULL, 10) : 1;
    return run_suite(suites, COUNT_OF(suites), NULL, argc, argv);
}

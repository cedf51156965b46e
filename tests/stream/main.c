/* stream-suites SUITE [CASE]: runs a suite's cases, or one of them, in a single job. */
#include "suites.h"

static void start(void)
{
    CHECK_OK(peal_init());
}

static void end(void)
{
    CHECK_OK(peal_finalize());
}

static const test_suite suites[] = {
    {"plain", start, end, {call_cases, trial_cases, handler_cases}},
    {"threads", start, end, {trial_thread_cases, handler_thread_cases}},
    {"many", start, end, {many_cases}},
    {"memory", start, end, {memory_cases}},
};

static void keep_one_context(void)
{
    CHECK_OK(peal_contexts_set(1));
}

int main(int argc, char **argv)
{
    return run_suite(suites, COUNT_OF(suites), keep_one_context, argc, argv);
}

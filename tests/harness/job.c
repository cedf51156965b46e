/* Helpers for tests that run as a job. */
#include "job.h"

#include <shmem.h>
#include <string.h>

int me = -1, n_pes = -1;

int run_suite(const test_suite *suites, size_t count, void (*after_each)(void), int argc,
              char **argv)
{
    int ran = 0;
    for (const test_suite *suite = suites; argc > 1 && suite < suites + count; suite++) {
        if (strcmp(argv[1], suite->name) != 0)
            continue;
        suite->start();
        note_job();
        for (const test_case *const *list = suite->lists; *list; list++)
            ran += run_cases(*list, argv[2], after_each);
        suite->end();
    }
    if (ran == 0)
        (void)fprintf(stderr, "usage: %s SUITE [CASE]\n", argv[0]);
    return ran == 0;
}

int run_ending(const test_ending *endings, size_t count, int argc, char **argv)
{
    for (const test_ending *each = endings; argc > 1 && each < endings + count; each++) {
        if (strcmp(argv[1], each->group) != 0)
            continue;
        if (argc == 2) {
            printf("%s %s\n", each->name, each->pattern);
        } else if (strcmp(argv[2], each->name) == 0) {
            CHECK_EQUAL(shmem_init_thread(SHMEM_THREAD_MULTIPLE, &(int){0}), 0);
            note_job();
            each->run();
            return 0;
        }
    }
    return argc == 2 ? 0 : 2;
}

void note_job(void)
{
    me = peal_my_pe();
    n_pes = peal_n_pes();
    check_context.pe = me;
    check_context.n_pes = n_pes;
    CHECK(me >= 0 && me < n_pes && n_pes <= MAX_PES);
}

int pe_after(int pe, int steps)
{
    return (pe + steps % n_pes + n_pes) % n_pes;
}

int64_t sum_over_pes(int64_t value)
{
    static int64_t values[MAX_PES];
    for (int pe = 0; pe < n_pes; pe++)
        CHECK_OK(peal_put(pe, &values[me], &value, sizeof value));
    CHECK_OK(peal_barrier());
    uint64_t sum = 0;
    for (int pe = 0; pe < n_pes; pe++)
        sum += (uint64_t)values[pe];
    CHECK_OK(peal_barrier());
    return (int64_t)sum;
}

void meet_without_a_collective(void)
{
    static int64_t arrivals, meetings;
    meetings++;
    CHECK_OK(peal_atomic(0, &arrivals, PEAL_INT64, PEAL_INC, NULL, NULL));
    for (int64_t seen = 0; seen < meetings * n_pes; sleep_microseconds(100))
        CHECK_OK(peal_atomic(0, &arrivals, PEAL_INT64, PEAL_GET, NULL, &seen));
}

void *symmetric(size_t size)
{
    void *memory = NULL;
    CHECK_OK(peal_alloc(size, &memory));
    CHECK(memory);
    return memory;
}

void skip_if_sanitized(const char *reason)
{
    if (!SANITIZED)
        return;
    if (me == 0)
        printf("skipped under a sanitizer: %s\n", reason);
    (void)fflush(stdout);
    CHECK_OK(peal_finalize());
    _exit(EXIT_SKIPPED);
}

/* Checks and seeded random numbers for tests that run as a job. A failed check ends its PE, and
 * the launcher ends the others. */
#ifndef PEAL_TESTS_CHECK_H
#define PEAL_TESTS_CHECK_H

#include <peal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define EXIT_SKIPPED 77
#define MAX_PES 64
#define MAX_THREADS 4

#define CHECK(condition) check_equal(!!(condition), 1, #condition, __FILE__, __LINE__)
#define CHECK_EQUAL(actual, expected) \
    check_equal((int64_t)(actual), (int64_t)(expected), #actual, __FILE__, __LINE__)
#define CHECK_OK(call) CHECK_EQUAL(call, PEAL_OK)

_Noreturn void check_failed(int64_t actual, int64_t expected, const char *text, const char *file,
                            int line);

static inline void check_equal(int64_t actual, int64_t expected, const char *text, const char *file,
                               int line)
{
    if (actual != expected)
        check_failed(actual, expected, text, file, line);
}

/* Says which variant of a case is running; a failure prints it. */
void describe(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Number `position` of a stream. It keeps no state, so a PE can replay what any other drew. */
static inline uint64_t random_at(uint64_t stream, uint64_t position)
{
    uint64_t bits = stream * 0xd1342543de82ef95U + (position + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* Bytes `offset` onwards of a stream, none of them zero. */
void pattern_fill(void *memory, size_t size, uint64_t stream, size_t offset);
bool pattern_matches(const void *memory, size_t size, uint64_t stream, size_t offset);
bool all_zero(const void *memory, size_t size);

/* A list of cases ends with an empty one. */
typedef struct test_case {
    const char *name;
    void (*run)(void);
} test_case;

/* Runs a list in a job that has started, or with `only` the case of that name. Returns how many. */
int run_cases(const test_case *list, const char *only, void (*after_each)(void));

/* The whole of main, for a program that runs one case in each process. */
int run_named_case(const test_case *cases, int argc, char **argv);

/* Set by note_job, once Peal is running. */
extern int me, n_pes;
void note_job(void);

/* The PE `steps` further round the ring; steps may be negative. */
int pe_after(int pe, int steps);

/* Collective. */
int64_t sum_over_pes(int64_t value);
void *symmetric(size_t size);

/* A barrier made of atomics, which completes no aggregated operation. */
void meet_without_a_collective(void);

void *zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void sleep_microseconds(long microseconds);

/* Runs body(0) on this thread and body(1) to body(count - 1) on new ones, and waits for all. */
void run_threads(int count, void (*body)(int thread, void *argument), void *argument);

/* A number from /proc/self/status, such as "VmRSS:" (in KiB) or "Threads:". */
long process_status(const char *field);

/* Ends a sanitized program as skipped. Collective. */
void skip_if_sanitized(const char *reason);

#endif

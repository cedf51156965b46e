/* Checks for code that cmocka cannot serve. A failed cmocka assertion jumps back to the runner,
 * which goes on to the next case. That is wrong in another thread or a forked child, and in a job
 * it leaves the other PEs waiting. A failed CHECK ends the process, and the launcher ends the job.
 *
 * The CHECK macros need no library, so programs that a script compiles, C++ ones too, can use them.
 * harness/unit.h adds cmocka, and harness/job.h adds helpers for jobs. */
#ifndef PEAL_TESTS_HARNESS_CHECK_H
#define PEAL_TESTS_HARNESS_CHECK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define EXIT_SKIPPED 77
#define EXIT_CHECK_FAILED 99 /* not 1, which tests expect from the library's own errors */

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED true
#elif defined(__has_feature)
#define SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define SANITIZED false
#endif

#define CHECK(condition) check_equal(!!(condition), 1, #condition, __FILE__, __LINE__)
#define CHECK_EQUAL(actual, expected) \
    check_equal((int64_t)(actual), (int64_t)(expected), #actual, __FILE__, __LINE__)
#define CHECK_OK(call) check_equal((int64_t)(call), 0, #call, __FILE__, __LINE__)

/* Takes printf's arguments. */
#define FAIL(...)                                                 \
    do {                                                          \
        char fail_text[512];                                      \
        (void)snprintf(fail_text, sizeof fail_text, __VA_ARGS__); \
        check_fail(fail_text, __FILE__, __LINE__);                \
    } while (0)

/* What a failure prints besides the check. Weak, so that all files of a program share one. */
struct check_context {
    int pe, n_pes; /* both 0 outside a job */
    char variant[256];
};
__attribute__((weak)) struct check_context check_context;

__attribute__((noreturn, cold, unused)) static void check_fail(const char *message,
                                                               const char *file, int line)
{
    char pe[48] = "";
    if (check_context.n_pes)
        (void)snprintf(pe, sizeof pe, "PE %d of %d, ", check_context.pe, check_context.n_pes);
    (void)fprintf(stderr, "%s:%d: FAILED: %s%s: %s\n", file, line, pe, check_context.variant,
                  message);
    _exit(EXIT_CHECK_FAILED);
}

__attribute__((noreturn, cold, noinline, unused)) static void
check_unequal(long long actual, long long expected, const char *text, const char *file, int line)
{
    char message[512];
    (void)snprintf(message, sizeof message, "%.400s is %lld, not %lld", text, actual, expected);
    check_fail(message, file, line);
}

static inline void check_equal(int64_t actual, int64_t expected, const char *text, const char *file,
                               int line)
{
    if (actual != expected)
        check_unequal(actual, expected, text, file, line);
}

/* Number `position` of a random stream. It keeps no state, so a PE can replay what another drew. */
static inline uint64_t random_at(uint64_t stream, uint64_t position)
{
    uint64_t bits = stream * 0xd1342543de82ef95U + (position + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* The rest is in the library test_harness. */

/* Says which variant of a case is running; a failure prints it. */
void describe(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A list of cases ends with an empty one. */
typedef struct test_case {
    const char *name;
    void (*run)(void);
} test_case;

/* Runs the cases whose names match a shell pattern, and returns how many. `pattern` and
 * `after_each` may be NULL. */
int run_cases(const test_case *list, const char *pattern, void (*after_each)(void));

/* The whole of main, for a program that runs one case in each process. */
int run_named_case(const test_case *cases, int argc, char **argv);

/* Runs body(0) on this thread and body(1) to body(count - 1) on new ones, and waits for all. */
void run_threads(int count, void (*body)(int thread, void *argument), void *argument);

/* Bytes `offset` onwards of a random stream, none of them zero. */
void pattern_fill(void *memory, size_t size, uint64_t stream, size_t offset);
bool pattern_matches(const void *memory, size_t size, uint64_t stream, size_t offset);
bool all_zero(const void *memory, size_t size);

void *zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void sleep_microseconds(long microseconds);

/* A number from /proc/self/status, such as "VmRSS:" (in KiB) or "Threads:". */
long process_status(const char *field);

#endif

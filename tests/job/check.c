/* What check.h declares. */
#include "check.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#endif

int me = -1, n_pes = -1;
static char description[256];

void check_failed(int64_t actual, int64_t expected, const char *text, const char *file, int line)
{
    (void)fprintf(stderr, "%s:%d: PE %d of %d, %s: %s is %" PRId64 ", not %" PRId64 "\n", file,
                  line, me, n_pes, description, text, actual, expected);
    _exit(EXIT_FAILURE);
}

void describe(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(description, sizeof description, format, arguments);
    va_end(arguments);
}

static unsigned char pattern_byte(uint64_t stream, size_t offset)
{
    return (unsigned char)(random_at(stream, offset) | 1);
}

void pattern_fill(void *memory, size_t size, uint64_t stream, size_t offset)
{
    unsigned char *bytes = memory;
    for (size_t i = 0; i < size; i++)
        bytes[i] = pattern_byte(stream, offset + i);
}

bool pattern_matches(const void *memory, size_t size, uint64_t stream, size_t offset)
{
    const unsigned char *bytes = memory;
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != pattern_byte(stream, offset + i))
            return false;
    return true;
}

bool all_zero(const void *memory, size_t size)
{
    const unsigned char *bytes = memory;
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

int run_cases(const test_case *list, const char *only, void (*after_each)(void))
{
    int ran = 0;
    for (const test_case *next = list; next->name; next++) {
        if (only && strcmp(only, next->name) != 0)
            continue;
        /* Named before it runs, so that a time-out shows which case hung. */
        if (me == 0)
            printf("%s\n", next->name);
        (void)fflush(stdout);
        (void)snprintf(description, sizeof description, "%s", next->name);
        next->run();
        after_each();
        ran++;
    }
    return ran;
}

int run_named_case(const test_case *cases, int argc, char **argv)
{
    for (const test_case *next = cases; argc == 2 && next->name; next++)
        if (strcmp(argv[1], next->name) == 0) {
            describe("%s", next->name);
            next->run();
            return EXIT_SUCCESS;
        }
    (void)fprintf(stderr, "usage: %s CASE\n", argv[0]);
    return EXIT_FAILURE;
}

void note_job(void)
{
    me = peal_my_pe();
    n_pes = peal_n_pes();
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

void *zeroed(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    CHECK(memory);
    return memory;
}

void sleep_microseconds(long microseconds)
{
    struct timespec time = {microseconds / 1000000, microseconds % 1000000 * 1000};
    nanosleep(&time, NULL);
}

typedef struct worker {
    pthread_t id;
    int thread;
    void (*body)(int thread, void *argument);
    void *argument;
} worker;

static void *run_worker(void *argument)
{
    const worker *self = argument;
    self->body(self->thread, self->argument);
    return NULL;
}

void run_threads(int count, void (*body)(int thread, void *argument), void *argument)
{
    worker *workers = zeroed((size_t)count, sizeof *workers);
    for (int i = 1; i < count; i++) {
        workers[i] = (worker){.thread = i, .body = body, .argument = argument};
        CHECK_EQUAL(pthread_create(&workers[i].id, NULL, run_worker, &workers[i]), 0);
    }
    body(0, argument);
    for (int i = 1; i < count; i++)
        CHECK_EQUAL(pthread_join(workers[i].id, NULL), 0);
    free(workers);
}

long process_status(const char *field)
{
    FILE *status = fopen("/proc/self/status", "r");
    CHECK(status);
    char line[256];
    long value = -1;
    while (value < 0 && fgets(line, sizeof line, status))
        if (strncmp(line, field, strlen(field)) == 0)
            value = strtol(line + strlen(field), NULL, 10);
    CHECK_EQUAL(fclose(status), 0);
    CHECK(value >= 0);
    return value;
}

void skip_if_sanitized(const char *reason)
{
#ifdef SANITIZED
    if (me == 0)
        printf("skipped under a sanitizer: %s\n", reason);
    (void)fflush(stdout);
    CHECK_OK(peal_finalize());
    _exit(EXIT_SKIPPED);
#else
    (void)reason;
#endif
}

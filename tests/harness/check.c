/* The case runner, and helpers that need no job. */
#include "check.h"

#include <fnmatch.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

void describe(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(check_context.variant, sizeof check_context.variant, format, arguments);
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

int run_cases(const test_case *list, const char *pattern, void (*after_each)(void))
{
    int ran = 0;
    for (const test_case *next = list; next->name; next++) {
        if (pattern && fnmatch(pattern, next->name, 0) != 0)
            continue;
        /* Named before it runs, so that a time-out shows which case hung. */
        if (check_context.pe == 0)
            printf("%s\n", next->name);
        (void)fflush(stdout);
        describe("%s", next->name);
        next->run();
        if (after_each)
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

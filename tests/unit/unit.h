/* What the unit tests share: cmocka, seeded numbers, and threads. */
#ifndef PEAL_TESTS_UNIT_H
#define PEAL_TESTS_UNIT_H

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "base/compiler.h"
#include "base/hash.h"

#define TEST(name) static void name(void **state __attribute__((unused)))
#define THREADS 4

static inline uint64_t random_next(uint64_t *seed)
{
    return hash_mix(0, ++*seed);
}

/* Runs `body` on THREADS threads at once, giving each its number. Only the main thread may
 * assert, so a body returns NULL unless it saw a fault. */
static inline void run_threads(void *(*body)(void *number))
{
    pthread_t threads[THREADS];
    void *faults[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, body, (void *)i), 0);
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], &faults[i]), 0);
    for (size_t i = 0; i < THREADS; i++)
        if (faults[i])
            fail_msg("thread %zu: %s", i, (const char *)faults[i]);
}

#endif

/* cmocka, for every test that is one process. Its assertions are for the main thread; other
 * threads and forked children use CHECK. */
#ifndef PEAL_TESTS_HARNESS_UNIT_H
#define PEAL_TESTS_HARNESS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define assert_ok(call) assert_int_equal(call, 0)

static inline uint64_t random_next(uint64_t *seed)
{
    return random_at(0, (*seed)++);
}

#endif

/* Bad input to the native one-sided calls: the exact status, and nothing written. */
#include "suites.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORDS = 8
};
static const int64_t ones[WORDS] = {1, 1, 1, 1, 1, 1, 1, 1};
static int64_t global_words[WORDS];

/* A put, a get and both forms of atomic are all refused. */
static void check_refused(int pe, void *address, peal_status status)
{
    int64_t fetched = 0;
    CHECK_EQUAL(peal_put(pe, address, ones, sizeof(int64_t)), status);
    CHECK_EQUAL(peal_get(pe, &fetched, address, sizeof fetched), status);
    CHECK_EQUAL(peal_atomic(pe, address, PEAL_INT64, PEAL_ADD, ones, NULL), status);
    CHECK_EQUAL(peal_atomic(pe, address, PEAL_INT64, PEAL_ADD, ones, &fetched), status);
    CHECK_EQUAL(fetched, 0);
}

static void refuse_bad_pes(int64_t *words)
{
    const int pes[] = {-1, n_pes, INT_MAX, INT_MIN, PEAL_GLOBAL};
    for (size_t i = 0; i < COUNT_OF(pes); i++) {
        check_refused(pes[i], words, PEAL_ERR_PE);
        CHECK_EQUAL(peal_flush(pes[i]), PEAL_ERR_PE);
    }
}

static void refuse_bad_sizes(int pe, int64_t *words)
{
    int64_t fetched[WORDS] = {0};
    CHECK_EQUAL(peal_put(pe, words, ones, SIZE_MAX), PEAL_ERR_OVERFLOW);
    CHECK_EQUAL(peal_get(pe, fetched, words, SIZE_MAX - 7), PEAL_ERR_OVERFLOW);
    /* These start in symmetric memory and run out of it. */
    CHECK_EQUAL(peal_put(pe, words, ones, MIB * MIB), PEAL_ERR_ADDRESS);
    CHECK_EQUAL(peal_get(pe, fetched, words, MIB * MIB), PEAL_ERR_ADDRESS);
    CHECK_EQUAL(peal_put(pe, words, NULL, 8), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_get(pe, NULL, words, 8), PEAL_ERR_ARGUMENT);
    CHECK(all_zero(fetched, sizeof fetched));
}

static void refuse_bad_atomics(int pe, int64_t *words)
{
    char *bytes = (char *)words;
    int64_t old = 0;
    for (int offset = 1; offset < 8; offset++) {
        CHECK_EQUAL(peal_atomic(pe, bytes + offset, PEAL_INT64, PEAL_PUT, ones, NULL),
                    PEAL_ERR_ALIGNMENT);
        CHECK_EQUAL(peal_atomic(pe, bytes + offset, PEAL_DOUBLE, PEAL_GET, NULL, &old),
                    PEAL_ERR_ALIGNMENT);
        if (offset != 4)
            CHECK_EQUAL(peal_atomic(pe, bytes + offset, PEAL_UINT32, PEAL_INC, NULL, &old),
                        PEAL_ERR_ALIGNMENT);
    }
    CHECK_EQUAL(peal_atomic(pe, words, PEAL_INT64, PEAL_ADD, NULL, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_atomic(pe, words, PEAL_INT64, PEAL_GET, NULL, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_atomic(pe, words, PEAL_BYTES, PEAL_PUT, ones, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_atomic(pe, words, PEAL_DOUBLE, PEAL_XOR, ones, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_atomic(pe, words, (peal_type)7, PEAL_ADD, ones, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_atomic(pe, words, PEAL_INT64, (peal_op)11, ones, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(old, 0);
}

static void bad_access_to_symmetric_memory(void)
{
    int64_t *heap_words = symmetric(sizeof global_words);
    for (int on_heap = 0; on_heap < 2; on_heap++) {
        describe("bad access to %s", on_heap ? "the heap" : "a global");
        int64_t *words = on_heap ? heap_words : global_words;
        refuse_bad_pes(words);
        for (int pe = 0; pe < n_pes; pe++) {
            refuse_bad_sizes(pe, words);
            refuse_bad_atomics(pe, words);
        }
        CHECK_OK(peal_barrier());
        CHECK(all_zero(words, sizeof global_words));
    }
    CHECK_OK(peal_free(heap_words));
}

static void addresses_that_are_not_symmetric(void)
{
    int64_t on_stack = 0;
    int64_t *allocated = zeroed(1, sizeof *allocated);
    for (int pe = 0; pe < n_pes; pe++) {
        check_refused(pe, &on_stack, PEAL_ERR_ADDRESS);
        check_refused(pe, allocated, PEAL_ERR_ADDRESS);
    }
    CHECK_OK(peal_barrier());
    CHECK(on_stack == 0 && *allocated == 0);
    free(allocated);
}

static void bad_frees(void)
{
    char *memory = symmetric(256);
    int on_stack = 0;
    CHECK_EQUAL(peal_alloc(8, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_free(&on_stack), PEAL_ERR_ADDRESS);
    CHECK_EQUAL(peal_free(global_words), PEAL_ERR_ADDRESS);
    CHECK_EQUAL(peal_free(memory + 64), PEAL_ERR_ADDRESS);
    CHECK_OK(peal_free(memory));
    CHECK_EQUAL(peal_free(memory), PEAL_ERR_ADDRESS);
}

static void every_status_has_its_own_words(void)
{
    for (int status = PEAL_ERR_SETTING - 1; status <= PEAL_PENDING; status++)
        for (int other = status + 1; other <= PEAL_PENDING; other++)
            CHECK(strcmp(peal_status_string((peal_status)status),
                         peal_status_string((peal_status)other)) != 0);
}

const test_case bad_access_cases[] = {
    {"bad_access_to_symmetric_memory", bad_access_to_symmetric_memory},
    {"addresses_that_are_not_symmetric", addresses_that_are_not_symmetric},
    {"bad_frees", bad_frees},
    {"every_status_has_its_own_words", every_status_has_its_own_words},
    {0},
};

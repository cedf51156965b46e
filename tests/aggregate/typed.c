/* The macros of peal/typed.h. typed.sh builds this as C++ too, and with each MISTAKE, which must
 * not compile. */
#include <peal.h>
#include <string.h>

#include "harness/check.h"

#ifndef MISTAKE
#define MISTAKE
#endif

#define WORDS 4

static double reals[WORDS];
static int32_t integers[WORDS];
static peal_array real_array, integer_array;

static peal_array array_of(void *memory, peal_type type)
{
    peal_array_options options = {sizeof options, type, PEAL_BLOCK, 0};
    peal_array array;
    CHECK(peal_array_register(memory, WORDS, &options, &array) == PEAL_OK);
    return array;
}

static void expect_reals(double first, double second, double third, double fourth)
{
    CHECK(peal_barrier() == PEAL_OK);
    CHECK(reals[0] == first && reals[1] == second && reals[2] == third && reals[3] == fourth);
    memset(reals, 0, sizeof reals);
}

static void values_are_converted(void)
{
    const long whole = -3;
    const short small = -2;
    CHECK(peal_update_value(0, peal_at(real_array, 0, 0), PEAL_ADD, whole) == PEAL_OK);
    CHECK(peal_update_value(0, peal_at(real_array, 0, 1), PEAL_ADD, 1.5F) == PEAL_OK);
    CHECK(peal_update_value(0, peal_at(real_array, 0, 2), PEAL_ADD, UINT64_MAX) == PEAL_OK);
    CHECK(peal_update_value(0, peal_at(real_array, 0, 3), PEAL_ADD, small) == PEAL_OK);
    expect_reals(-3, 1.5, (double)UINT64_MAX, -2);
}

static void arrays_are_converted(void)
{
    const int narrow[] = {3, 0, 3};
    const unsigned long long wide[] = {1, 2, 1};
    const unsigned starts[] = {0, 1, 1, 3}, large[] = {4000000000U, 1, 2};
    const long longs[] = {-5, 6, 7};
    const float floats[] = {0.25F, 9, 0.5F};
    CHECK(peal_scatter(0, real_array, PEAL_ADD, narrow, 3, longs) == PEAL_OK);
    CHECK(peal_scatter(0, real_array, PEAL_ADD, wide, 3, large) == PEAL_OK);
    expect_reals(6, 4000000002.0, 1, 2);
    CHECK(peal_scatter_value(0, real_array, PEAL_ADD, wide, 3, 2L) == PEAL_OK);
    CHECK(peal_scatter_rows(0, real_array, PEAL_ADD, narrow, starts, 3, floats) == PEAL_OK);
    double results[3] = {0};
    CHECK(peal_barrier() == PEAL_OK);
    CHECK(peal_gather(0, real_array, narrow, 3, results) == PEAL_OK);
    expect_reals(0.5, 4, 2, 0.75);
    CHECK(results[0] == 0.75 && results[1] == 0.5 && results[2] == 0.75);
}

static void what_would_lose_is_refused(void)
{
    const int indices[] = {1};
    const double halves[] = {0.5};
    long results[1];
    unsigned unsigned_results[1];
    peal_place place = peal_at(integer_array, 0, 0);
    CHECK(peal_update_value(0, place, PEAL_ADD, 0.5) == PEAL_ERR_ARGUMENT);
    CHECK(peal_update_value(0, place, PEAL_COMPARE_SWAP, 1) == PEAL_ERR_ARGUMENT);
    CHECK(peal_scatter(0, integer_array, PEAL_ADD, indices, 1, halves) == PEAL_ERR_ARGUMENT);
    CHECK(peal_scatter_value(0, integer_array, PEAL_PUT, indices, 1, 2.0F) == PEAL_ERR_ARGUMENT);
    CHECK(peal_scatter_value(0, integer_array, PEAL_COMPARE_SWAP, indices, 1, 0) ==
          PEAL_ERR_ARGUMENT);
    CHECK(peal_gather(0, real_array, indices, 1, results) == PEAL_ERR_ARGUMENT);
    CHECK(peal_gather(0, integer_array, indices, 1, unsigned_results) == PEAL_ERR_ARGUMENT);
    CHECK(peal_barrier() == PEAL_OK && integers[0] == 0 && integers[1] == 0);
    MISTAKE;
}

static void arguments_are_evaluated_once(void)
{
    const int indices[] = {0, 1}, starts[] = {0, 1}, operands[] = {5, 6};
    const int *index = indices, *start = starts, *operand = operands;
    int32_t results[2], *result = results;
    int value = 7;
    peal_scatter_rows(0, integer_array, PEAL_ADD, index++, start++, 1, operand++);
    peal_scatter(0, integer_array, PEAL_ADD, index--, 1, operand++);
    peal_scatter_value(0, integer_array, PEAL_ADD, index++, 1, value++);
    peal_update_value(0, peal_at(integer_array, 0, 1), PEAL_ADD, value++);
    CHECK(peal_barrier() == PEAL_OK && integers[0] == 12 && integers[1] == 14);
    peal_gather(0, integer_array, index++, 1, result++);
    CHECK(peal_barrier() == PEAL_OK && results[0] == 14);
    CHECK(index == indices + 2 && start == starts + 1 && operand == operands + 2);
    CHECK(result == results + 1 && value == 9);
}

int main(void)
{
    CHECK(peal_init() == PEAL_OK && peal_n_pes() == 1);
    real_array = array_of(reals, PEAL_DOUBLE);
    integer_array = array_of(integers, PEAL_INT32);
    values_are_converted();
    arrays_are_converted();
    what_would_lose_is_refused();
    arguments_are_evaluated_once();
    return peal_finalize();
}

/* peal_locate and peal_global_index, against layouts that are worked out without Peal. */
#include "suites.h"

static void check_element(peal_array array, const layout *where, element at)
{
    uint64_t expected = layout_global_index(where, at), global = UINT64_MAX;
    peal_place place = {0};
    CHECK_OK(peal_global_index(peal_at(array, at.pe, at.index), &global));
    CHECK_EQUAL(global, expected);
    CHECK_OK(peal_locate(array, expected, &place));
    CHECK(place.array == array && place.pe == at.pe && place.index == at.index);
    CHECK_OK(peal_global_index(peal_at(array, PEAL_GLOBAL, expected), &global));
    CHECK_EQUAL(global, expected);
}

/* No element is touched, so an array of any length needs no memory. */
static void check_layout(layout where)
{
    static char nothing;
    peal_array array = array_of(&nothing, where.counts[me], PEAL_BYTES, where.distribution, 3);
    peal_place place = peal_at(7, 7, 7);
    uint64_t global = 7;
    for (int pe = 0; pe < n_pes; pe++) {
        uint64_t count = where.counts[pe];
        for (uint64_t i = 0; i < count && i < 2000; i++) {
            check_element(array, &where, (element){pe, i});
            check_element(array, &where, (element){pe, count - 1 - i});
            check_element(array, &where, (element){pe, random_at(count, i) % count});
        }
        CHECK_EQUAL(peal_global_index(peal_at(array, pe, count), &global), PEAL_ERR_RANGE);
        uint64_t missing = where.distribution == PEAL_CYCLIC
                               ? layout_global_index(&where, (element){pe, count})
                               : where.total + (uint64_t)pe;
        CHECK_EQUAL(peal_locate(array, missing, &place), PEAL_ERR_RANGE);
    }
    CHECK_EQUAL(peal_locate(array, UINT64_C(1) << 63, &place), PEAL_ERR_RANGE);
    CHECK_EQUAL(peal_locate(array, UINT64_MAX, &place), PEAL_ERR_RANGE);
    CHECK_EQUAL(peal_global_index(peal_at(array, n_pes, 0), &global), PEAL_ERR_PE);
    CHECK_EQUAL(peal_locate(array, 0, NULL), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_global_index(peal_at(array, 0, 0), NULL), PEAL_ERR_ARGUMENT);
    CHECK_OK(peal_array_unregister(array));
    CHECK_EQUAL(peal_locate(array, 0, &place), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_global_index(peal_at(array, 0, 0), &global), PEAL_ERR_HANDLE);
    CHECK(global == 7 && place.array == 7 && place.pe == 7 && place.index == 7);
}

static void round_trips(void)
{
    static const uint64_t sizes[] = {0, 1, 1000, 65537, (UINT64_C(1) << 40) + 12345};
    for (shape form = SHAPE_EVEN; form <= SHAPE_BALANCED; form++) {
        for (size_t i = 0; i < (form == SHAPE_ONE_WORD ? 1 : COUNT_OF(sizes)); i++) {
            describe("shape %d, size %zu", form, (size_t)sizes[i]);
            check_layout(layout_make(form, sizes[i], PEAL_BLOCK));
            check_layout(layout_make(form, sizes[i], PEAL_CYCLIC));
        }
    }
}

const test_case location_cases[] = {{"round_trips", round_trips}, {0}};

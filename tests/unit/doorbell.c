/* The doorbell scan, in each form that this CPU runs, against a loop. */
#include "ring/doorbell.h"

#include "base/settings.h"
#include "unit.h"

static void compare_from_every_start(doorbell_scan *scan, const atomic_uchar *bytes, size_t count)
{
    size_t first = count;
    for (size_t from = count + 1; from-- > 0;) {
        if (from < count && bytes[from])
            first = from;
        assert_int_equal(scan(bytes, from, count), first);
    }
}

static void check_form(enum cpu_vector vector)
{
    doorbell_scan *scan = doorbell_scan_for(vector);
    assert_true((scan == doorbell_scan_for(CPU_SCALAR)) == (vector == CPU_SCALAR));
    uint64_t seed = 1;
    for (size_t count = 1; count <= 3 * CACHE_LINE + 1; count++) {
        /* No larger than promised, so that AddressSanitizer sees a scan that runs over. */
        size_t padded = round_up(count, CACHE_LINE);
        atomic_uchar *bytes = memset(aligned_alloc(CACHE_LINE, padded), 0, padded);
        compare_from_every_start(scan, bytes, count);
        for (size_t only = 0; only < count; only++) {
            doorbell_ring(&bytes[only]);
            assert_int_equal(scan(bytes, 0, count), only);
            assert_int_equal(scan(bytes, only + 1, count), count);
            doorbell_clear(&bytes[only]);
        }
        for (int added = 0; added < 24; added++) {
            size_t at = random_next(&seed) % count;
            bytes[at] = (unsigned char)random_next(&seed);
            compare_from_every_start(scan, bytes, count);
        }
        free(bytes);
    }
}

static enum cpu_vector vector_for(const char *setting)
{
    assert_int_equal(setenv("PEAL_VECTOR", setting, 1), 0);
    assert_true(settings_load(false));
    return cpu_vector();
}

TEST(the_scalar_form_matches)
{
    check_form(CPU_SCALAR);
}

TEST(the_baseline_form_matches)
{
    check_form(vector_for("baseline"));
}

TEST(the_widest_form_matches)
{
    if (vector_for("auto") == vector_for("baseline"))
        skip();
    check_form(vector_for("auto"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scalar_form_matches),
        cmocka_unit_test(the_baseline_form_matches),
        cmocka_unit_test(the_widest_form_matches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The doorbell scan, in each form that this CPU runs. */
#include "doorbell_forms.h"
#include "harness/unit.h"

static void check_form(enum cpu_vector form)
{
    if (!cpu_has(form))
        skip();
    assert_int_equal(faults_in_form(form), 0);
}

TEST(the_scalar_form_matches)
{
    check_form(CPU_SCALAR);
}

TEST(the_sse2_form_matches)
{
    check_form(CPU_SSE2);
}

TEST(the_avx2_form_matches)
{
    check_form(CPU_AVX2);
}

TEST(the_neon_form_matches)
{
    check_form(CPU_NEON);
}

TEST(a_byte_rings_and_clears)
{
    atomic_uchar byte = 0;
    assert_true(doorbell_ring(&byte));
    assert_false(doorbell_ring(&byte));
    assert_int_not_equal(byte, 0);
    doorbell_clear(&byte);
    assert_int_equal(byte, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scalar_form_matches), cmocka_unit_test(the_sse2_form_matches),
        cmocka_unit_test(the_avx2_form_matches),   cmocka_unit_test(the_neon_form_matches),
        cmocka_unit_test(a_byte_rings_and_clears),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

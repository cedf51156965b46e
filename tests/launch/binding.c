/* pealrun's binding on a pretend machine: 2 packages of 2 cores, whose 2 threads are numbered
 * apart, as Linux usually has them. The affinity calls here replace the C library's. */
#include "binding.h"

#include <sched.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "harness/unit.h"

static unsigned long allowed_cpus, bound_cpus;

int sched_getaffinity(pid_t pid, size_t size, cpu_set_t *set)
{
    (void)pid;
    memset(set, 0, size);
    memcpy(set, &allowed_cpus, sizeof allowed_cpus);
    return 0;
}

int sched_setaffinity(pid_t pid, size_t size, const cpu_set_t *set)
{
    (void)pid;
    (void)size;
    memcpy(&bound_cpus, set, sizeof bound_cpus);
    return 0;
}

static void expect_placed(struct placement placement, unsigned long allowed, int n_pes,
                          const unsigned long *shares)
{
    allowed_cpus = allowed;
    binding_plan(n_pes, &placement);
    for (int pe = 0; pe < n_pes; pe++) {
        bound_cpus = 0;
        binding_apply(pe);
        assert_int_equal(bound_cpus, shares[pe]);
    }
}

static void expect_shares(unsigned long allowed, int n_pes, const unsigned long *shares)
{
    expect_placed((struct placement){0}, allowed, n_pes, shares);
}

static void maps_and_binds_as_open_mpi_does(void **state)
{
    (void)state;
    static const struct {
        struct placement placement;
        unsigned long allowed;
        int n_pes;
        unsigned long shares[5];
    } cases[] = {
        {{.bind_to = LEVEL_CORE}, 0xff, 5, {0x11, 0x22, 0x44, 0x88, 0x11}},
        {{.bind_to = LEVEL_CORE}, 0x0e, 2, {0x02, 0x04}},
        {{.bind_to = LEVEL_THREAD}, 0xff, 3, {0x01, 0x10, 0x02}},
        {{.bind_to = LEVEL_PACKAGE}, 0xff, 3, {0x33, 0xcc, 0x33}},
        {{.bind_to = LEVEL_NUMA}, 0x7f, 2, {0x7f, 0x7f}},
        {{.map_by = LEVEL_PACKAGE}, 0xff, 2, {0x33, 0xcc}},
        {{.map_by = LEVEL_PACKAGE, .bind_to = LEVEL_CORE}, 0xff, 3, {0x11, 0x44, 0x22}},
        {{.map_by = LEVEL_CORE, .bind_to = LEVEL_PACKAGE}, 0xff, 3, {0x33, 0x33, 0xcc}},
        {{.map_by = LEVEL_CORE, .bind_to = LEVEL_THREAD}, 0xff, 2, {0x01, 0x02}},
        {{.map_by = LEVEL_PACKAGE, .per_object = 2}, 0xff, 3, {0x33, 0x33, 0xcc}},
        {{.cpus_each = 2}, 0xff, 2, {0x33, 0xcc}},
        {{.map_by = LEVEL_CORE, .cpus_each = 3}, 0xff, 1, {0x77}},
        {{.cpus_each = 3, .counts_threads = true}, 0xff, 2, {0x13, 0x64}},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_placed(cases[i].placement, cases[i].allowed, cases[i].n_pes, cases[i].shares);
    assert_int_equal(binding_count(LEVEL_PACKAGE), 2);
}

static void shares_out_cores_then_threads(void **state)
{
    (void)state;
    expect_shares(0x03, 3, (unsigned long[]){0, 0, 0});
    expect_shares(0xff, 2, (unsigned long[]){0x33, 0xcc});
    expect_shares(0xff, 4, (unsigned long[]){0x11, 0x22, 0x44, 0x88});
    expect_shares(0x33, 3, (unsigned long[]){0x11, 0x02, 0x20});
    expect_shares(0x52, 3, (unsigned long[]){0x02, 0x10, 0x40});
}

int main(void)
{
    setenv("HWLOC_SYNTHETIC", "package:2 core:2 pu:2(indexes=0,4,1,5,2,6,3,7)", 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(shares_out_cores_then_threads),
                                       cmocka_unit_test(maps_and_binds_as_open_mpi_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

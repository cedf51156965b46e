/* Explanations of jobs larger than a test can start. */
#include "harness/unit.h"

#include <stdio.h>

#include "base/clock.h"
#include "explain.h"

#define PES 1024

static struct snapshot snapshots[PES];

static void all_wait_in(const char *what)
{
    for (int pe = 0; pe < PES; pe++) {
        snapshots[pe] = (struct snapshot){.pe = pe, .process = 5000 + pe, .ns = 2 * SECOND};
        snprintf(snapshots[pe].wait.routine, sizeof snapshots->wait.routine, "%s", what);
    }
}

static void compute(int pe)
{
    snapshots[pe] = (struct snapshot){.pe = pe, .process = 5000 + pe, .activity = COMPUTING};
}

static void expect(const char *expected)
{
    char *text = explain(snapshots, PES, PES, 3 * SECOND);
    assert_string_equal(strchr(text, '\n') + 1, expected);
    free(text);
}

TEST(test_only_the_absent_are_blamed)
{
    all_wait_in("shmem_barrier_all");
    for (int pe = 0; pe < PES; pe++) { /* as in recursive doubling */
        int apart = pe ^ 700;
        wait_description_add_pe(&snapshots[pe].wait,
                                apart ? pe ^ (1 << (31 - __builtin_clz(apart))) : 0);
    }
    snapshots[9].ns = SECOND;
    compute(700);
    expect("  PEs 0-699,701-1023: waiting in shmem_barrier_all, for PE 700, for 1.0 to 2.0 s\n"
           "  PE 700: not in Peal: computing, or spinning on memory\n"
           "  Look first at PE 700, which is not waiting (PE 700 is process 5700).\n");
}

TEST(test_a_word_for_each_pe_is_one_group)
{
    all_wait_in("shmem_long_wait_until");
    for (int pe = 0; pe < PES; pe++)
        snprintf(snapshots[pe].wait.object, sizeof snapshots->wait.object, "word %d", pe);
    expect("  PEs 0-1023: waiting in shmem_long_wait_until, for 2.0 s\n"
           "      on PE 0, for one: word 0\n"
           "  Every PE is waiting, and no other thread is running.\n");
}

TEST(test_a_list_counts_each_pe_once)
{
    struct pe_list list = {0};
    struct text text = {0};
    for (int thread = 0; thread < 28; thread++) /* two threads on every other PE */
        pe_list_add(&list, thread / 2 * 2);
    pe_list_format(&text, &list);
    assert_string_equal(text.chars, "PEs 0,2,4,6,8,10,12,14,16,18,20,22 and 2 more");
}

TEST(test_long_lists_are_cut)
{
    all_wait_in("shmem_quiet");
    for (int pe = 1; pe < PES; pe += 2)
        compute(pe);
    wait_description_add_pe(&snapshots[0].wait, 999);
    expect("  PEs 0,2,4,6,8,10,12,14,16,18,20,22 and 500 more: waiting in shmem_quiet, for PE 999, "
           "for 2.0 s\n"
           "  PEs 1,3,5,7,9,11,13,15,17,19,21,23 and 500 more: not in Peal: computing, or spinning "
           "on memory\n"
           "  Look first at PE 999, which is not waiting (PE 999 is process 5999).\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_only_the_absent_are_blamed),
        cmocka_unit_test(test_a_word_for_each_pe_is_one_group),
        cmocka_unit_test(test_a_list_counts_each_pe_once),
        cmocka_unit_test(test_long_lists_are_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

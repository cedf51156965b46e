/* shmem_ptr and shmem_team_ptr, on the heap and on globals. */
#include "suites.h"

static long in_bss[MAX_PES], in_data[MAX_PES] = {-1};

/* Each PE stores into its own word on every PE of its host. */
static void store_through_pointers(long *words)
{
    shmem_team_t reversed = split(SHMEM_TEAM_WORLD, n_pes - 1, -1, n_pes);
    words[MAX_PES - 1] = me;
    shmem_barrier_all();
    CHECK(shmem_ptr(words, me) == words);
    for (int pe = 0; pe < n_pes; pe++) {
        long *theirs = shmem_ptr(words, pe);
        int local_rank = shmem_team_translate_pe(SHMEM_TEAM_WORLD, pe, SHMEM_TEAM_SHARED);
        CHECK(shmem_addr_accessible(words, pe) && shmem_pe_accessible(pe));
        CHECK_EQUAL(theirs != NULL, local_rank >= 0);
        CHECK(shmem_team_ptr(SHMEM_TEAM_WORLD, words, pe) == theirs);
        CHECK(shmem_team_ptr(reversed, words, n_pes - 1 - pe) == theirs);
        if (theirs) {
            CHECK(shmem_team_ptr(SHMEM_TEAM_SHARED, words + 3, local_rank) == theirs + 3);
            CHECK_EQUAL(theirs[MAX_PES - 1], pe);
            theirs[me] = 100 * me + pe + 1;
        }
    }
    shmem_barrier_all();
    for (int pe = 0; pe < n_pes; pe++)
        if (shmem_ptr(words, pe))
            CHECK_EQUAL(words[pe], 100 * pe + me + 1);
    shmem_team_destroy(reversed);
}

static void pointers_reach_the_host(void)
{
    long *heap = shmem_calloc(MAX_PES, sizeof *heap);
    store_through_pointers(heap);
    store_through_pointers(in_bss);
    store_through_pointers(in_data);
    shmem_free(heap);
}

static void no_pointer_to_what_is_not_there(void)
{
    long on_stack = 0;
    CHECK(!shmem_ptr(&on_stack, pe_after(me, 1)) && !shmem_addr_accessible(&on_stack, me));
    CHECK(!shmem_ptr(in_bss, n_pes) && !shmem_ptr(in_bss, -1) && !shmem_pe_accessible(n_pes));
    CHECK(!shmem_team_ptr(SHMEM_TEAM_INVALID, in_bss, 0));
    CHECK(!shmem_team_ptr(SHMEM_TEAM_SHARED, in_bss, shmem_team_n_pes(SHMEM_TEAM_SHARED)));
}

const test_case pointer_cases[] = {
    {"pointers_reach_the_host", pointers_reach_the_host},
    {"no_pointer_to_what_is_not_there", no_pointer_to_what_is_not_there},
    {0},
};

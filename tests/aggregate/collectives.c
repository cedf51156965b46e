/* A collective call over the whole job completes the operations issued before it, and no others. */
#include "suites.h"

#include <shmem.h>

#define WORDS 64

static table counters;
static int64_t expected[WORDS];

static void check_counters(void)
{
    for (size_t i = 0; i < WORDS; i++)
        CHECK_EQUAL(counters.words[i], expected[i]);
}

/* The poll sends them at once, so they reach a slower PE while it is still in the last call. */
static void count_once_everywhere(void)
{
    for (int pe = 0; pe < n_pes; pe++)
        CHECK_OK(peal_update(0, peal_at(counters.array, pe, 0), PEAL_INC, NULL));
    CHECK(peal_context_poll(0) >= 0);
    expected[0] += n_pes;
}

/* The sender cannot reach the call unless the others run its operations from inside theirs. */
static void flood_from(int sender)
{
    int target = pe_after(sender, 1);
    for (uint64_t i = 0; me == sender && i < PAST_THE_WINDOWS; i++)
        CHECK_OK(peal_update(0, peal_at(counters.array, target, 1), PEAL_INC, NULL));
    expected[1] += me == target ? PAST_THE_WINDOWS : 0;
}

static void each_call_completes(void)
{
    counters = table_open(WORDS);
    collective_calls_open();
    for (const collective_call *call = collective_calls; call->name; call++) {
        for (int round = 0; round < 8; round++) {
            describe("%s, round %d", call->name, round);
            if (round == 3)
                flood_from((int)(call - collective_calls) % n_pes);
            else if (round != 5) /* and one round has nothing to complete */
                count_once_everywhere();
            call->run();
            check_counters();
        }
    }
    collective_calls_close();
    table_close(counters);
}

static peal_handler hop;

static void count_and_hop(const peal_call *call)
{
    int64_t left = *(const int64_t *)call->payload - 1;
    ++*(int64_t *)call->element;
    if (left)
        CHECK_OK(peal_invoke(call->context, peal_at(counters.array, pe_after(me, 1), 0), hop, &left,
                             sizeof left, NULL));
}

static void replies_and_chains_complete(void)
{
    static uint64_t indices[200];
    static int64_t results[200];
    counters = table_open(2);
    counters.words[1] = 100 + me;
    hop = handler_of(count_and_hop, sizeof(int64_t), NULL);
    for (size_t i = 0; i < COUNT_OF(indices); i++)
        indices[i] = (uint64_t)n_pes + i % (uint64_t)n_pes;
    collective_calls_open();
    for (const collective_call *call = collective_calls; call->name; call++) {
        describe("%s", call->name);
        int64_t hops = 2 * (int64_t)n_pes;
        if (me == 0)
            CHECK_OK(peal_invoke(0, peal_at(counters.array, 0, 0), hop, &hops, sizeof hops, NULL));
        CHECK_OK(peal_gather(0, counters.array, indices, COUNT_OF(indices), results));
        call->run();
        CHECK_EQUAL(counters.words[0], 2 * (call - collective_calls + 1));
        for (size_t i = 0; i < COUNT_OF(indices); results[i++] = 0)
            CHECK_EQUAL(results[i], 100 + i % (size_t)n_pes);
    }
    collective_calls_close();
    CHECK_OK(peal_handler_unregister(hop));
    table_close(counters);
}

static void a_call_reads_what_they_wrote(void)
{
    static int64_t word, sum, copy;
    peal_array array = array_of(&word, 1, PEAL_INT64, PEAL_BLOCK, 0);
    CHECK_OK(peal_update_value(0, peal_at(array, pe_after(me, 1), 0), PEAL_ADD, 5));
    shmem_int64_sum_reduce(SHMEM_TEAM_WORLD, &sum, &word, 1);
    CHECK_EQUAL(sum, 5 * n_pes);
    CHECK_OK(peal_update_value(0, peal_at(array, 0, 0), PEAL_ADD, 1));
    shmem_int64_broadcast(SHMEM_TEAM_WORLD, &copy, &word, 1, 0);
    CHECK_EQUAL(copy, 5 + n_pes);
    CHECK_OK(peal_array_unregister(array));
}

/* The PE that is left out must not be waited for. */
static void a_smaller_team_waits_for_nothing(void)
{
    shmem_team_t team;
    counters = table_open(1);
    CHECK_EQUAL(
        shmem_team_split_strided(SHMEM_TEAM_WORLD, 0, 1, n_pes > 1 ? n_pes - 1 : 1, NULL, 0, &team),
        0);
    CHECK_OK(peal_update(0, peal_at(counters.array, pe_after(me, 1), 0), PEAL_INC, NULL));
    if (team != SHMEM_TEAM_INVALID)
        CHECK_EQUAL(shmem_team_sync(team), 0);
    meet_without_a_collective();
    shmem_barrier_all();
    CHECK_EQUAL(counters.words[0], 1);
    shmem_team_destroy(team);
    table_close(counters);
}

const test_case collective_cases[] = {
    {"each_call_completes", each_call_completes},
    {"replies_and_chains_complete", replies_and_chains_complete},
    {"a_call_reads_what_they_wrote", a_call_reads_what_they_wrote},
    {"a_smaller_team_waits_for_nothing", a_smaller_team_waits_for_nothing},
    {0},
};

/* GASNet-EX ranks that leave or disagree. */
#define GASNET_PAR 1
#include <gasnet_coll.h>
#include <gasnetex.h>

#include "cases.h"

static gex_TM_t start_client(void)
{
    gex_Client_t client;
    gex_EP_t endpoint;
    gex_TM_t team;
    CHECK_EQUAL(gex_Client_Init(&client, &endpoint, &team, "MISTAKES", NULL, NULL, 0), GASNET_OK);
    return team;
}

/* PE 2 does not return. */
static gex_TM_t lose_a_rank(void)
{
    gex_TM_t team = start_client();
    if (ODD)
        exit(0);
    return team;
}

static void exit_before_barrier(void)
{
    gex_Event_Wait(gex_Coll_BarrierNB(lose_a_rank(), 0));
}

static void exit_before_named_barrier(void)
{
    lose_a_rank();
    gasnet_barrier(1, 0);
}

static void exit_before_tested_barrier(void)
{
    gex_Event_t event = gex_Coll_BarrierNB(lose_a_rank(), 0);
    while (gex_Event_Test(event) != GASNET_OK)
        sleep_microseconds(1000);
}

static void exit_before_tried_barrier(void)
{
    lose_a_rank();
    gasnet_barrier_notify(1, 0);
    while (gasnet_barrier_try(1, 0) != GASNET_OK)
        sleep_microseconds(1000);
}

static void exit_before_some_event(void)
{
    gex_Event_t event = gex_Coll_BarrierNB(lose_a_rank(), 0);
    gex_Event_WaitSome(&event, 1, 0);
}

static void add(const void *left, void *right, size_t count, const void *unused)
{
    (void)count, (void)unused;
    *(long *)right += *(const long *)left;
}

static gex_Event_t own_reduction(gex_TM_t team)
{
    static long source, target;
    return gex_Coll_ReduceToAllNB(team, &target, &source, GEX_DT_USER, sizeof source, 1,
                                  GEX_OP_USER, add, NULL, 0);
}

static void exit_before_own_reduction(void)
{
    gex_Event_Wait(own_reduction(lose_a_rank()));
}

static void own_reduction_or_barrier(void)
{
    gex_TM_t team = start_client();
    gex_Event_t event = ODD ? own_reduction(team) : gex_Coll_BarrierNB(team, 0);
    gex_Event_WaitAll(&event, 1, 0);
}

const struct mistake gasnet_cases[] = {
    CASE(exit_before_barrier, "PE 2 is exiting while PE [01] waits for it in gex_Coll_BarrierNB"),
    CASE(exit_before_named_barrier, "PE 2 is exiting while PE [01] waits for it in gasnet_barrier"),
    CASE(exit_before_tested_barrier,
         "PE 2 is exiting while PE [01] waits for it in gex_Coll_BarrierNB"),
    CASE(exit_before_tried_barrier, "PE 2 is exiting while PE [01] waits for it in gasnet_barrier"),
    CASE(exit_before_some_event,
         "PE 2 is exiting while PE [01] waits for it in gex_Coll_BarrierNB|deadlock: PEs 0-1 wait "
         "in gex_Event_WaitSome; PE 2 .*in exit"),
    CASE(exit_before_own_reduction,
         "PE 2 is exiting while PE [01] waits for it in gex_Coll_ReduceToAllNB|deadlock: PEs 0-1 "
         "wait in gex_Event_Wait; PE 2 .*in exit"),
    CASE(
        own_reduction_or_barrier,
        "makes a different collective call: .*(BarrierNB.*ReduceToAllNB|ReduceToAllNB.*BarrierNB)"),
    {0},
};

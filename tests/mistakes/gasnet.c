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

const struct mistake gasnet_cases[] = {
    CASE(exit_before_barrier, "PE 2 is exiting while PE [01] waits for it in gex_Coll_BarrierNB"),
    CASE(exit_before_named_barrier, "PE 2 is exiting while PE [01] waits for it in gasnet_barrier"),
    {0},
};

#include "client.h"

gex_Client_t client;
gex_EP_t endpoint;
gex_TM_t world;
gex_Segment_t segment;
int next_pe, previous_pe;

void start_client(void)
{
    CHECK_EQUAL(gex_Client_Init(&client, &endpoint, &world, "TESTS", NULL, NULL, 0), GASNET_OK);
    note_job();
    next_pe = pe_after(me, 1);
    previous_pe = pe_after(me, -1);
    CHECK(gex_EP_QuerySegment(endpoint) == GEX_SEGMENT_INVALID);
    CHECK_EQUAL(gex_Segment_Attach(&segment, world, SEGMENT_SIZE + me * GASNET_PAGESIZE),
                GASNET_OK);
}

void barrier(void)
{
    gex_Event_Wait(gex_Coll_BarrierNB(world, 0));
}

char *segment_of(int pe)
{
    void *base;
    gex_Event_Wait(gex_EP_QueryBoundSegmentNB(world, pe, &base, NULL, NULL, 0));
    return base;
}

void add_handler(gex_AM_Index_t *index, gex_AM_Fn_t function, gex_Flags_t flags, unsigned n_args)
{
    gex_AM_Entry_t entry = {0, function, flags, n_args, &client, "test handler"};
    CHECK_EQUAL(gex_EP_RegisterHandlers(endpoint, &entry, 1), GASNET_OK);
    *index = entry.gex_index; /* first, since a handler that reads it may run in the barrier */
    barrier();
}

gex_Token_Info_t info_of(gex_Token_t token)
{
    gex_Token_Info_t info;
    CHECK_EQUAL(gex_Token_Info(token, &info, GEX_TI_ALL), GEX_TI_ALL);
    return info;
}

/* Queries, the calls that return errors, and the tools. */
#include "client.h"

#include <string.h>

static void objects(void)
{
    CHECK_EQUAL(gex_System_QueryJobRank(), me);
    CHECK_EQUAL(gex_TM_QuerySize(world), n_pes);
    CHECK(!strcmp(gex_Client_QueryName(client), "TESTS"));
    CHECK(gex_TM_QueryEP(world) == endpoint && gex_EP_QuerySegment(endpoint) == segment);
    CHECK(!gex_TM_QueryCData(world) && !gex_Segment_QueryCData(segment));
    gex_EP_SetCData(endpoint, &me);
    CHECK(gex_EP_QueryCData(endpoint) == &me);
    CHECK(gex_AM_MaxRequestMedium(world, GEX_RANK_INVALID, GEX_EVENT_NOW, 0, 16) >= 64000);
    CHECK(gex_AM_MaxReplyLong(gex_TM_Pair(endpoint, 0), next_pe, NULL, 0, 0) >= 2 * MIB);
    CHECK(gasnet_getMaxLocalSegmentSize() >= SEGMENT_SIZE);
}

static void neighbors_map_each_other(void)
{
    gex_RankInfo_t *neighborhood;
    gex_Rank_t count, own, n_hosts, found = 0;
    gex_System_QueryNbrhdInfo(&neighborhood, &count, &own);
    gex_System_QueryMyPosition(NULL, NULL, &n_hosts, NULL);
    CHECK_EQUAL(neighborhood[own].gex_jobrank, me);
    CHECK_EQUAL(sum_over_pes(own == 0), n_hosts);
    *(int *)segment_of(me) = me;
    barrier();
    for (int pe = 0; pe < n_pes; pe++) {
        void *base, *mapped;
        uintptr_t size;
        CHECK(!gex_Segment_QueryBound(world, pe, &base, &mapped, &size));
        CHECK_EQUAL(size, SEGMENT_SIZE + pe * GASNET_PAGESIZE);
        CHECK_EQUAL((uintptr_t)base % GASNET_PAGESIZE, 0);
        if (mapped)
            CHECK(neighborhood[found++].gex_jobrank == (gex_Rank_t)pe && *(int *)mapped == pe);
    }
    CHECK_EQUAL(found, count);
}

static void ignore(gex_Token_t token)
{
    (void)token;
}

static int register_two(gex_AM_Entry_t second)
{
    gex_AM_Entry_t table[] = {{130, ignore, ANY_SHORT, 0, NULL, NULL}, second};
    return gex_EP_RegisterHandlers(endpoint, table, 2);
}

/* Runs before any other case has registered a handler. */
static void registration(void)
{
    static const gex_AM_Entry_t bad[] = {
        {127, ignore, ANY_SHORT, 0, NULL, NULL},
        {130, ignore, ANY_SHORT, 0, NULL, NULL},
        {0, NULL, ANY_SHORT, 0, NULL, NULL},
        {0, ignore, ANY_SHORT, 17, NULL, NULL},
        {0, ignore, GEX_FLAG_AM_SHORT, 0, NULL, NULL},
        {0, ignore, ANY_SHORT | GEX_FLAG_AM_LONG, 0, NULL, NULL},
    };
    gex_System_SetVerboseErrors(0);
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        CHECK_EQUAL(register_two(bad[i]), GASNET_ERR_BAD_ARG);
    gex_AM_Entry_t table[129];
    for (size_t i = 0; i < COUNT_OF(table); i++)
        table[i] = (gex_AM_Entry_t){0, ignore, ANY_SHORT, 0, NULL, NULL};
    CHECK_EQUAL(gex_EP_RegisterHandlers(endpoint, table, 129), GASNET_ERR_RESOURCE);
    table[2].gex_index = 254;
    table[3].gex_index = 130;
    CHECK_EQUAL(gex_EP_RegisterHandlers(endpoint, table, 4), GASNET_OK);
    CHECK(table[0].gex_index == 255 && table[1].gex_index == 253 && table[2].gex_index == 254);
    CHECK_EQUAL(gex_EP_RegisterHandlers(endpoint, table, 1), GASNET_ERR_BAD_ARG);

    CHECK_EQUAL(gex_Segment_Attach(&segment, world, MIB), GASNET_ERR_RESOURCE);
    CHECK_EQUAL(gex_Client_Init(&client, &endpoint, &world, "B", NULL, NULL, 0),
                GASNET_ERR_RESOURCE);
    CHECK_EQUAL(gasnet_set_waitmode(3), GASNET_ERR_BAD_ARG);
    CHECK(!strcmp(gasnet_ErrorName(GASNET_ERR_BAD_ARG), "GASNET_ERR_BAD_ARG"));
    gex_System_SetVerboseErrors(1);
}

static void tools(void)
{
    char text[32];
    CHECK_EQUAL(gasnett_parse_int("-0x1b", 0), -27);
    CHECK_EQUAL(gasnett_parse_int("010", 0), 10);
    CHECK_EQUAL(gasnett_parse_int("1.5 MB", 1), 3 * MIB / 2);
    CHECK_EQUAL(gasnett_parse_int("3", KIB), 3 * KIB);
    CHECK(!strcmp(gasnett_format_number(3 * MIB, text, sizeof text, 1), "3 MB"));
    gasnett_setenv("TOOLS_TEST", "No");
    CHECK_EQUAL(gasnett_getenv_yesno_withdefault("TOOLS_TEST", 1), 0);
    gasnett_unsetenv("TOOLS_TEST");
    CHECK_EQUAL(gasnett_getenv_int_withdefault("TOOLS_TEST", 9, 0), 9);
    CHECK(gasnett_checksum("ab", 2) != gasnett_checksum("ba", 2));

    gasnett_tick_t start = gasnett_ticks_now();
    CHECK_EQUAL(gasnett_nsleep(1000000), 0);
    CHECK(gasnett_ticks_to_us(gasnett_ticks_now() - start) >= 1000);
    gasnett_atomic_t counter = gasnett_atomic_init(2);
    CHECK_EQUAL(gasnett_atomic_subtract(&counter, 1, 0), 1);
    CHECK(!gasnett_atomic_compare_and_swap(&counter, 2, 5, 0));
    CHECK(gasnett_atomic_decrement_and_test(&counter, GASNETT_ATOMIC_REL));
}

const test_case query_cases[] = {
    {"objects", objects},
    {"neighbors_map_each_other", neighbors_map_each_other},
    {"registration", registration},
    {"tools", tools},
    {0},
};

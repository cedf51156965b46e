#include "passes.h"

#include "client.h"
#include "job.h"

#include <shmem.h>
#include <string.h>

enum {
    ON_SHORT = GEX_AM_INDEX_BASE,
    ON_PAYLOAD,
    ANSWER_SHORT,
    ANSWER_PAYLOAD
};

static struct {
    gex_TM_t team;
    gex_Rank_t partner;
    char *source;      /* the same bytes on both PEs */
    char *destination; /* for Longs, as the partner addresses it */
    struct traffic traffic;
    int32_t last;
    uint64_t arrived, sum, wrong;
} run;

static void on_short(gex_Token_t token, gex_AM_Arg_t number)
{
    (void)token;
    run.arrived++;
    run.sum += (uint64_t)number;
}

static void on_payload(gex_Token_t token, void *payload, size_t size, gex_AM_Arg_t number)
{
    run.wrong += size != run.traffic.size;
    if (number == run.last)
        run.wrong += memcmp(payload, run.source, size) != 0;
    on_short(token, number);
}

static void answer_short(gex_Token_t token, gex_AM_Arg_t number)
{
    gex_AM_ReplyShort1(token, ON_SHORT, 0, number);
    run.arrived++;
}

static gex_AM_SrcDesc_t filled(gex_AM_SrcDesc_t source_desc, const void *payload, size_t size)
{
    memcpy(gex_AM_SrcDescAddr(source_desc), payload, size);
    return source_desc;
}

static void answer_payload(gex_Token_t token, void *payload, size_t size, gex_AM_Arg_t number)
{
    gex_AM_SrcDesc_t source_desc;
    if (run.traffic.kind == MEDIUM_MESSAGE && run.traffic.negotiated) {
        source_desc = gex_AM_PrepareReplyMedium(token, NULL, size, size, NULL, 0, 1);
        gex_AM_CommitReplyMedium1(filled(source_desc, payload, size), ON_PAYLOAD, size, number);
    } else if (run.traffic.kind == MEDIUM_MESSAGE) {
        gex_AM_ReplyMedium1(token, ON_PAYLOAD, payload, size, GEX_EVENT_NOW, 0, number);
    } else if (run.traffic.negotiated) {
        source_desc = gex_AM_PrepareReplyLong(token, NULL, size, size, run.destination, NULL, 0, 1);
        gex_AM_CommitReplyLong1(filled(source_desc, payload, size), ON_PAYLOAD, size,
                                run.destination, number);
    } else {
        gex_AM_ReplyLong1(token, ON_PAYLOAD, payload, size, run.destination, GEX_EVENT_NOW, 0,
                          number);
    }
    run.arrived++;
}

static void send_payload(gex_AM_Index_t handler, gex_AM_Arg_t number)
{
    size_t size = run.traffic.size;
    gex_AM_SrcDesc_t source_desc;
    if (run.traffic.kind == MEDIUM_MESSAGE && run.traffic.negotiated) {
        source_desc =
            gex_AM_PrepareRequestMedium(run.team, run.partner, NULL, size, size, NULL, 0, 1);
        gex_AM_CommitRequestMedium1(filled(source_desc, run.source, size), handler, size, number);
    } else if (run.traffic.kind == MEDIUM_MESSAGE) {
        gex_AM_RequestMedium1(run.team, run.partner, handler, run.source, size, GEX_EVENT_NOW, 0,
                              number);
    } else if (run.traffic.negotiated) {
        source_desc = gex_AM_PrepareRequestLong(run.team, run.partner, NULL, size, size,
                                                run.destination, NULL, 0, 1);
        gex_AM_CommitRequestLong1(filled(source_desc, run.source, size), handler, size,
                                  run.destination, number);
    } else {
        gex_AM_RequestLong1(run.team, run.partner, handler, run.source, size, run.destination,
                            GEX_EVENT_NOW, 0, number);
    }
}

static inline void send(bool answered, size_t number)
{
    if (run.traffic.kind == SHORT_MESSAGE)
        gex_AM_RequestShort1(run.team, run.partner, answered ? ANSWER_SHORT : ON_SHORT, 0,
                             (gex_AM_Arg_t)number);
    else
        send_payload(answered ? ANSWER_PAYLOAD : ON_PAYLOAD, (gex_AM_Arg_t)number);
}

/* Returns whether this PE's handlers add up the messages' numbers. */
static bool exchange(enum pattern pattern, bool is_origin, size_t count)
{
    bool answered = pattern == PING_REPLY || pattern == FLOOD_REPLY;
    if (is_origin && pattern <= PING_REQUEST) {
        for (size_t number = 0; number < count; number++) {
            send(answered, number);
            GASNET_BLOCKUNTIL(run.arrived > number);
        }
    } else if (pattern == PING_REQUEST) {
        for (size_t number = 0; number < count; number++) {
            GASNET_BLOCKUNTIL(run.arrived > number);
            send(false, number);
        }
    } else if (is_origin || pattern == FLOOD_BOTH) {
        for (size_t number = 0; number < count; number++)
            send(answered, number);
    }
    if (is_origin && pattern == FLOOD)
        return false;
    GASNET_BLOCKUNTIL(run.arrived == count);
    return is_origin || !answered;
}

struct bench_pass traffic_pass(const void *argument, size_t count, uint64_t serial)
{
    struct bench_pass pass = {0};
    int me = shmem_my_pe();
    run.traffic = *(const struct traffic *)argument;
    run.last = (int32_t)count - 1;
    run.arrived = run.sum = run.wrong = 0;
    for (size_t done = 0; done < run.traffic.size; done += sizeof(long))
        *(long *)(run.source + done) = bench_pattern(serial, done);
    shmem_barrier_all();
    uint64_t start = bench_nanoseconds();
    if (me == 0 || me == shmem_n_pes() - 1) {
        bool summed = exchange(run.traffic.pattern, me == 0, count);
        pass.nanoseconds = bench_nanoseconds() - start;
        pass.wrong = run.wrong + (summed && run.sum != count * (count - 1) / 2);
    }
    shmem_barrier_all();
    return pass;
}

void traffic_start(bool threaded, size_t largest)
{
    gex_AM_Entry_t handlers[] = {
        {ON_SHORT, (gex_AM_Fn_t)on_short, GEX_FLAG_AM_SHORT | GEX_FLAG_AM_REQREP, 1, NULL, NULL},
        {ON_PAYLOAD, (gex_AM_Fn_t)on_payload, GEX_FLAG_AM_MEDLONG | GEX_FLAG_AM_REQREP, 1, NULL,
         NULL},
        {ANSWER_SHORT, (gex_AM_Fn_t)answer_short, GEX_FLAG_AM_SHORT | GEX_FLAG_AM_REQUEST, 1, NULL,
         NULL},
        {ANSWER_PAYLOAD, (gex_AM_Fn_t)answer_payload, GEX_FLAG_AM_MEDLONG | GEX_FLAG_AM_REQUEST, 1,
         NULL, NULL},
    };
    size_t half = (largest / GASNET_PAGESIZE + 1) * GASNET_PAGESIZE;
    gex_Client_t client;
    gex_EP_t endpoint;
    gex_Segment_t segment;
    if ((threaded ? gex_Client_Init(&client, &endpoint, &run.team, "PEAL_BENCH", NULL, NULL, 0)
                  : start_sequential_client(&client, &endpoint, &run.team)) ||
        gex_EP_RegisterHandlers(endpoint, handlers, sizeof handlers / sizeof handlers[0]) ||
        gex_Segment_Attach(&segment, run.team, 2 * half))
        bench_fail("cannot start GASNet");
    run.partner = shmem_my_pe() == 0 ? (gex_Rank_t)shmem_n_pes() - 1 : 0;
    run.source = (char *)gex_Segment_QueryAddr(segment) + half;
    void *destination;
    gex_Event_Wait(gex_EP_QueryBoundSegmentNB(run.team, run.partner, &destination, NULL, NULL, 0));
    run.destination = destination;
}

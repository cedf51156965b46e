/* gasnet-mistakes [CASE]: PE 0 makes one mistake against the last PE. With no case, lists each with
 * a pattern for the line that must end the job. */
#include "client.h"

#include <gasnet_coll.h>
#include <gasnet_ratomic.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *name, *line;
} mistakes[] = {
    {"unregistered", "PE 0 sent a Short request .* handler 200, which is not registered"},
    {"arguments", "PE 0 sent .* 2 arguments to handler 255 .test handler., which takes 0"},
    {"kind", "PE 0 sent a Medium request .* another kind of message"},
    {"direction", "sent a Short reply .* takes requests only"},
    {"second_reply", "gex_AM_ReplyShort: a second reply from handler 255 to PE 0"},
    {"reply_to_reply", "gex_AM_ReplyShort: handler 254 is running a reply"},
    {"request_in_handler", "gex_AM_RequestShort: not allowed within a handler"},
    {"poll_in_handler", "gasnet_AMPoll: not allowed within a handler"},
    {"lock_kept", "which returned while it held a handler-safe lock"},
    {"draft_kept", "which returned without committing"},
    {"large_medium", "gex_AM_RequestMedium: a payload of 65409 bytes is over the limit of 65408"},
    {"large_long", "gex_AM_RequestLong: a payload of 4194305 bytes is over the limit"},
    {"long_outside", "gex_AM_RequestLong: 2 bytes at .* outside PE .'s segment"},
    {"put_outside", "gex_RMA_PutBlocking: 2 bytes at .* outside PE .'s segment"},
    {"rank", "gex_AM_RequestShort: rank . is not in a team of"},
    {"deferred", "gex_AM_RequestMedium: lc_opt must be"},
    {"under_lock", "gex_AM_RequestShort: not allowed while a handler-safe lock is held"},
    {"lock_not_held", "gex_HSL_Unlock: this thread does not hold the lock"},
    {"nested_prepare", "gex_AM_RequestShort: not allowed between a prepare and its commit"},
    {"commit_arguments", "gex_AM_CommitRequestMedium: 0 arguments, but 1 were prepared"},
    {"commit_size", "gex_AM_CommitRequestMedium: a payload of 9 bytes, but 8 were prepared"},
    {"destroyed_team", "gex_Coll_BarrierNB: the team has been destroyed"},
    {"unaligned_atomic", "gex_AD_OpNBI_U64: the target .* is not aligned"},
    {"different_collectives", "gex_Coll_B.*NB.*gex_Coll_B.*NB"},
    {"different_roots", "gex_Coll_ReduceToOneNB.*gex_Coll_ReduceToOneNB"},
};

static const char *chosen;
static gex_AM_Index_t asking, answering;
static gex_HSL_t lock = GEX_HSL_INITIALIZER;

static bool is(const char *name)
{
    return strcmp(chosen, name) == 0;
}

static void asked(gex_Token_t token)
{
    if (is("lock_kept"))
        gex_HSL_Lock(&lock);
    else if (is("draft_kept"))
        gex_AM_PrepareReplyMedium(token, NULL, 8, 8, NULL, 0, 0);
    else if (is("request_in_handler"))
        gex_AM_RequestShort0(world, 0, asking, 0);
    else if (is("poll_in_handler"))
        gasnet_AMPoll();
    else
        gex_AM_ReplyShort0(token, is("direction") ? asking : answering, 0);
    if (is("second_reply"))
        gex_AM_ReplyShort0(token, answering, 0);
}

static void answered(gex_Token_t token)
{
    if (is("reply_to_reply"))
        gex_AM_ReplyShort0(token, answering, 0);
}

static void send_wrongly(int pe)
{
    char *own = segment_of(me), *far = segment_of(pe);
    char *last_byte = far + SEGMENT_SIZE + pe * GASNET_PAGESIZE - 1;
    gex_AM_SrcDesc_t draft = GEX_AM_SRCDESC_NO_OP;
    if (is("nested_prepare") || is("commit_arguments") || is("commit_size"))
        draft = gex_AM_PrepareRequestMedium(world, pe, NULL, 8, 8, NULL, 0, 1);
    if (is("under_lock"))
        gex_HSL_Lock(&lock);

    if (is("arguments"))
        gex_AM_RequestShort2(world, pe, asking, 0, 1, 2);
    else if (is("kind") || is("large_medium") || is("deferred"))
        gex_AM_RequestMedium0(world, pe, asking, own,
                              gex_AM_LUBRequestMedium() + is("large_medium"),
                              is("deferred") ? GEX_EVENT_DEFER : GEX_EVENT_NOW, 0);
    else if (is("large_long"))
        gex_AM_RequestLong0(world, pe, asking, own, gex_AM_LUBRequestLong() + 1, far, GEX_EVENT_NOW,
                            0);
    else if (is("long_outside"))
        gex_AM_RequestLong0(world, pe, asking, own, 2, last_byte, GEX_EVENT_NOW, 0);
    else if (is("put_outside"))
        gex_RMA_PutBlocking(world, pe, last_byte, own, 2, 0);
    else if (is("lock_not_held"))
        gex_HSL_Unlock(&lock);
    else if (is("commit_arguments"))
        gex_AM_CommitRequestMedium0(draft, asking, 8);
    else if (is("commit_size"))
        gex_AM_CommitRequestMedium1(draft, asking, 9, 0);
    else
        gex_AM_RequestShort0(world, pe + is("rank"), is("unregistered") ? 200 : asking, 0);
}

static void meet_wrongly(void)
{
    int value = 0;
    if (is("destroyed_team")) {
        gex_TM_t team;
        gex_TM_Split(&team, world, 0, 0, NULL, 0, GEX_FLAG_TM_NO_SCRATCH);
        gex_TM_Destroy(team, NULL, 0);
        gex_Event_Wait(gex_Coll_BarrierNB(team, 0));
    } else if (is("unaligned_atomic")) {
        gex_AD_t domain;
        gex_AD_Create(&domain, world, GEX_DT_U64, GEX_OP_INC, 0);
        gex_AD_OpNBI_U64(domain, NULL, next_pe, segment_of(next_pe) + 4, GEX_OP_INC, 0, 0, 0);
    } else if (is("different_collectives")) {
        gex_Event_Wait(me ? gex_Coll_BarrierNB(world, 0)
                          : gex_Coll_BroadcastNB(world, 1, &value, &value, sizeof value, 0));
    } else if (is("different_roots")) {
        gex_Event_Wait(gex_Coll_ReduceToOneNB(world, me, &value, &value, GEX_DT_I32, sizeof value,
                                              1, GEX_OP_ADD, NULL, NULL, 0));
    } else if (me == 0) {
        send_wrongly(n_pes - 1);
    }
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc < 2 && i < COUNT_OF(mistakes); i++)
        printf("%s %s\n", mistakes[i].name, mistakes[i].line);
    if (argc < 2)
        return 0;
    chosen = argv[1];
    start_client();
    add_handler(&asking, asked, GEX_FLAG_AM_SHORT | GEX_FLAG_AM_REQUEST, 0);
    add_handler(&answering, answered, ANY_SHORT, 0);
    meet_wrongly();
    gasnett_tick_t start = gasnett_ticks_now();
    GASNET_BLOCKUNTIL(gasnett_ticks_to_us(gasnett_ticks_now() - start) > 10000000);
    gasnet_exit(0);
}

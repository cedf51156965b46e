/* One-sided steps through GASNet-EX: as its own puts, gets and atomics, or as active messages. */
#include <gasnet_coll.h>
#include <gasnet_ratomic.h>
#include <gasnetex.h>
#include <stdatomic.h>
#include <string.h>

#include "soak.h"

enum {
    REQUEST = GEX_AM_INDEX_BASE,
    LANDED,
    ANSWER
};

/* What a request's payload starts with; a put's data follows. */
struct order {
    enum action action;
    peal_op op;
    uint64_t word, count, value;
    uint64_t words[];
};

static gex_TM_t team;
static gex_AD_t domain;
static uint64_t *segments[MAX_PES];

static struct {
    _Atomic uint64_t asked, answered;
    uint64_t *results;
    _Alignas(struct order) char payload[sizeof(struct order) + BULK_WORDS * sizeof(uint64_t)];
} threads[MAX_THREADS];

static bool serves(const struct step *step)
{
    return step->space == SEGMENT;
}

static uint64_t perform_atomic(const struct step *step, uint64_t *word)
{
    static const gex_OP_t ops[] = {
        [PEAL_ADD] = GEX_OP_ADD, [PEAL_XOR] = GEX_OP_XOR,  [PEAL_AND] = GEX_OP_AND,
        [PEAL_MAX] = GEX_OP_MAX, [PEAL_SWAP] = GEX_OP_SET, [PEAL_COMPARE_SWAP] = GEX_OP_CAS};
    uint64_t old = 0, first = step->op == PEAL_COMPARE_SWAP ? step->expected : step->value;
    if (step->action == UPDATE)
        CHECK_OK(gex_AD_OpNBI_U64(domain, NULL, step->pe, word, ops[step->op], first, 0, 0));
    else
        gex_Event_Wait(gex_AD_OpNB_U64(domain, &old, step->pe, word,
                                       GEX_OP_TO_FETCHING(ops[step->op]), first, step->value, 0));
    return old;
}

static uint64_t access_perform(struct actor *actor, const struct step *step)
{
    uint64_t *remote = segments[step->pe] + step->word, *local = actor->buffer;
    size_t size = step->count * sizeof *remote;
    if (step->action == PUT && step->variant % 2)
        CHECK_OK(gex_RMA_PutNBI(team, step->pe, remote, local, size, GEX_EVENT_NOW, 0));
    else if (step->action == PUT)
        gex_Event_Wait(gex_RMA_PutNB(team, step->pe, remote, local, size, GEX_EVENT_DEFER, 0));
    else if (step->action == GET && step->variant % 2)
        CHECK_OK(gex_RMA_GetBlocking(team, local, step->pe, remote, size, 0));
    else if (step->action == GET)
        gex_Event_Wait(gex_RMA_GetNB(team, local, step->pe, remote, size, 0));
    else
        return perform_atomic(step, remote);
    return 0;
}

static void access_complete(struct actor *actor)
{
    (void)actor;
    gex_NBI_Wait(GEX_EC_ALL, 0);
}

static void on_request(gex_Token_t token, void *payload, size_t size, gex_AM_Arg_t thread)
{
    const struct order *order = payload;
    uint64_t *words = soak.memory[SEGMENT] + order->word, old = 0;
    if (size != sizeof *order + (order->action == PUT ? order->count * sizeof old : 0))
        FAIL("an active message has %zu bytes", size);
    if (order->action == GET) {
        CHECK_OK(gex_AM_ReplyMedium1(token, ANSWER, words, order->count * sizeof old, GEX_EVENT_NOW,
                                     0, thread));
        return;
    }
    if (order->action == PUT)
        memcpy(words, order->words, order->count * sizeof old);
    else
        while (!__atomic_compare_exchange_n(words, &old, combine(order->op, old, order->value),
                                            false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
            continue;
    bool fetches = order->action == EXCHANGE || order->action == TICKET;
    CHECK_OK(gex_AM_ReplyMedium1(token, ANSWER, &old, fetches ? sizeof old : 0, GEX_EVENT_NOW, 0,
                                 thread));
}

static void on_landed(gex_Token_t token, void *payload, size_t size, gex_AM_Arg_t thread)
{
    const uint64_t *words = payload, last = size / sizeof *words - 1;
    if (words[last] != words[0] + last)
        FAIL("a handler ran before its data had landed");
    CHECK_OK(gex_AM_ReplyMedium1(token, ANSWER, NULL, 0, GEX_EVENT_NOW, 0, thread));
}

static void on_answer(gex_Token_t token, void *payload, size_t size, gex_AM_Arg_t thread)
{
    (void)token;
    if (threads[thread].answered >=
        threads[thread].asked) /* which also orders us after the asker */
        FAIL("an answer came that nobody asked for");
    if (size)
        memcpy(threads[thread].results, payload, size);
    threads[thread].answered++;
}

static void messages_complete(struct actor *actor)
{
    GASNET_BLOCKUNTIL(threads[actor->thread].answered == threads[actor->thread].asked);
}

static void send_order(struct actor *actor, const struct step *step)
{
    size_t data = step->action == PUT ? step->count * sizeof(uint64_t) : 0;
    size_t size = sizeof(struct order) + data;
    gex_AM_SrcDesc_t draft = GEX_AM_SRCDESC_NO_OP;
    if (step->variant % 3 == 1)
        draft = gex_AM_PrepareRequestMedium(team, step->pe, NULL, size, size, NULL, 0, 1);
    struct order *order = draft ? gex_AM_SrcDescAddr(draft) : threads[actor->thread].payload;
    *order = (struct order){step->action, step->op, step->word, step->count, step->value};
    memcpy(order->words, actor->buffer, data);
    if (draft)
        gex_AM_CommitRequestMedium1(draft, REQUEST, size, actor->thread);
    else
        CHECK_OK(gex_AM_RequestMedium1(team, step->pe, REQUEST, order, size, GEX_EVENT_NOW, 0,
                                       actor->thread));
}

static uint64_t messages_perform(struct actor *actor, const struct step *step)
{
    threads[actor->thread].asked++;
    if (step->action == PUT && step->variant % 3 == 0)
        CHECK_OK(gex_AM_RequestLong1(
            team, step->pe, LANDED, actor->buffer, step->count * sizeof(uint64_t),
            segments[step->pe] + step->word, GEX_EVENT_NOW, 0, actor->thread));
    else
        send_order(actor, step);
    if (step->action == PUT || step->action == UPDATE)
        return 0;
    messages_complete(actor);
    return actor->buffer[0];
}

const struct route gasnet_route = {"GASNet-EX", serves, access_perform, access_complete, NULL};
const struct route message_route = {"an active message", serves, messages_perform,
                                    messages_complete, NULL};

uint64_t segment_sum(uint64_t value)
{
    uint64_t sum;
    gex_Event_Wait(gex_Coll_ReduceToAllNB(team, &sum, &value, GEX_DT_U64, sizeof sum, 1, GEX_OP_ADD,
                                          NULL, NULL, 0));
    return sum;
}

uint64_t *segment_open(struct actor *actors)
{
    gex_AM_Entry_t handlers[] = {
        {REQUEST, on_request, GEX_FLAG_AM_REQUEST | GEX_FLAG_AM_MEDIUM, 1, NULL, NULL},
        {LANDED, on_landed, GEX_FLAG_AM_REQUEST | GEX_FLAG_AM_LONG, 1, NULL, NULL},
        {ANSWER, on_answer, GEX_FLAG_AM_REPLY | GEX_FLAG_AM_MEDIUM, 1, NULL, NULL}};
    gex_OP_t ops = GEX_OP_ADD | GEX_OP_XOR | GEX_OP_AND | GEX_OP_MAX | GEX_OP_SET | GEX_OP_CAS;
    gex_Client_t client;
    gex_EP_t endpoint;
    gex_Segment_t segment;
    CHECK_OK(gex_Client_Init(&client, &endpoint, &team, "SOAK", NULL, NULL, 0));
    CHECK_OK(gex_EP_RegisterHandlers(endpoint, handlers, sizeof handlers / sizeof *handlers));
    CHECK_OK(gex_Segment_Attach(
        &segment, team, (WORDS * sizeof(uint64_t) / GASNET_PAGESIZE + 1) * GASNET_PAGESIZE));
    for (int pe = 0; pe < soak.n_pes; pe++)
        gex_Event_Wait(gex_EP_QueryBoundSegmentNB(team, pe, (void **)&segments[pe], NULL, NULL, 0));
    gex_AD_Create(&domain, team, GEX_DT_U64, ops | GEX_OP_TO_FETCHING(ops), 0);
    for (int thread = 0; thread < soak.n_threads; thread++)
        threads[thread].results = actors[thread].buffer;
    return segments[soak.me];
}

void segment_close(void)
{
    gex_AD_Destroy(domain);
}

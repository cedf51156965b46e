/* Every form of request and reply, with each count of arguments and sizes around every limit. */
#include "client.h"

#include <string.h>

enum kind {
    SHORT,
    MEDIUM,
    LONG
};

enum style {
    FIXED,
    CLIENT_BUFFER,
    LIBRARY_BUFFER,
    STYLES
};

#define REQUEST_OFFSET 3
#define REPLY_OFFSET (5 * MIB + 1)

/* The same on every PE while a message and its reply are under way. */
static struct {
    enum kind kind;
    enum style style;
    int n_args;
    size_t size;
    uint64_t serial;
} trial;

static gex_AM_Index_t short_handlers[17], payload_handlers[17];
static char source[4 * MIB];
static uint64_t requests, replies;
static char *next_segment, *previous_segment;

static gex_AM_Arg_t argument(int number)
{
    return (gex_AM_Arg_t)random_at(trial.serial, number);
}

#define ARGUMENT(i) , argument(i)

/* With `token` NULL, a request. The calls without a count in their name choose the others. */
#define SEND_CASE(M)                                                                               \
    case M:                                                                                        \
        if (trial.kind == SHORT && token)                                                          \
            gex_AM_ReplyShort(token, short_handlers[M], 0 GEX_IMPL_ARGS_##M(ARGUMENT));            \
        else if (trial.kind == SHORT)                                                              \
            gex_AM_RequestShort(world, next_pe, short_handlers[M], 0 GEX_IMPL_ARGS_##M(ARGUMENT)); \
        else if (trial.kind == MEDIUM && token)                                                    \
            gex_AM_ReplyMedium(token, payload_handlers[M], from, size, done,                       \
                               0 GEX_IMPL_ARGS_##M(ARGUMENT));                                     \
        else if (trial.kind == MEDIUM)                                                             \
            gex_AM_RequestMedium(world, next_pe, payload_handlers[M], from, size, done,            \
                                 0 GEX_IMPL_ARGS_##M(ARGUMENT));                                   \
        else if (token)                                                                            \
            gex_AM_ReplyLong(token, payload_handlers[M], from, size, to, done,                     \
                             0 GEX_IMPL_ARGS_##M(ARGUMENT));                                       \
        else                                                                                       \
            gex_AM_RequestLong(world, next_pe, payload_handlers[M], from, size, to, done,          \
                               0 GEX_IMPL_ARGS_##M(ARGUMENT));                                     \
        break;

static void send_fixed(gex_Token_t token, const void *from, size_t size, void *to,
                       gex_Event_t *done)
{
    switch (trial.n_args) {
        GEX_IMPL_EACH_COUNT(SEND_CASE)
    }
}

#define COMMIT_CASE(M)                                                                             \
    case M:                                                                                        \
        if (trial.kind == MEDIUM && is_reply)                                                      \
            gex_AM_CommitReplyMedium(descriptor, payload_handlers[M],                              \
                                     size GEX_IMPL_ARGS_##M(ARGUMENT));                            \
        else if (trial.kind == MEDIUM)                                                             \
            CHECK(!gex_AM_CommitRequestMedium_v2(descriptor, payload_handlers[M], size,            \
                                                 GEX_FLAG_IMMEDIATE GEX_IMPL_ARGS_##M(ARGUMENT))); \
        else if (is_reply)                                                                         \
            CHECK(!gex_AM_CommitReplyLong_v2(descriptor, payload_handlers[M], size, to,            \
                                             0 GEX_IMPL_ARGS_##M(ARGUMENT)));                      \
        else                                                                                       \
            gex_AM_CommitRequestLong(descriptor, payload_handlers[M], size,                        \
                                     to GEX_IMPL_ARGS_##M(ARGUMENT));                              \
        break;

static void commit(bool is_reply, gex_AM_SrcDesc_t descriptor, size_t size, void *to)
{
    switch (trial.n_args) {
        GEX_IMPL_EACH_COUNT(COMMIT_CASE)
    }
}

static gex_AM_SrcDesc_t prepare(gex_Token_t token, const void *buffer, size_t min_size,
                                size_t max_size, gex_Event_t *done)
{
    unsigned count = trial.n_args;
    if (trial.kind == MEDIUM && token)
        return gex_AM_PrepareReplyMedium(token, buffer, min_size, max_size, done, 0, count);
    if (trial.kind == MEDIUM)
        return gex_AM_PrepareRequestMedium(world, next_pe, buffer, min_size, max_size, done, 0,
                                           count);
    if (token)
        return gex_AM_PrepareReplyLong(token, buffer, min_size, max_size, NULL, done, 0, count);
    return gex_AM_PrepareRequestLong(world, next_pe, buffer, min_size, max_size, NULL, done, 0,
                                     count);
}

static void prepare_and_cancel(gex_Token_t token)
{
    gex_AM_SrcDesc_t descriptor = prepare(token, NULL, 3000, 3000, NULL);
    memset(gex_AM_SrcDescAddr(descriptor), 0xff, 3000);
    int (*cancel)(gex_AM_SrcDesc_t, gex_Flags_t) =
        trial.kind == MEDIUM ? (token ? gex_AM_CancelReplyMedium : gex_AM_CancelRequestMedium)
                             : (token ? gex_AM_CancelReplyLong : gex_AM_CancelRequestLong);
    CHECK_EQUAL(cancel(descriptor, 0), GASNET_OK);
}

static void send(gex_Token_t token, const void *from, void *to, gex_Event_t *done)
{
    if (trial.style == FIXED) {
        send_fixed(token, from, trial.size, to, done);
        return;
    }
    prepare_and_cancel(token);
    bool own = trial.style == CLIENT_BUFFER;
    size_t max_size = trial.serial % 2 ? trial.size : SIZE_MAX;
    gex_AM_SrcDesc_t descriptor =
        prepare(token, own ? from : NULL, trial.size, max_size, own ? done : NULL);
    void *buffer = gex_AM_SrcDescAddr(descriptor);
    CHECK(gex_AM_SrcDescSize(descriptor) >= trial.size &&
          gex_AM_SrcDescSize(descriptor) <= max_size);
    CHECK(own ? buffer == from : (uintptr_t)buffer % _Alignof(max_align_t) == 0);
    if (!own)
        memcpy(buffer, from, trial.size);
    commit(token, descriptor, trial.size, to);
}

static void arrive(gex_Token_t token, void *payload, size_t size, int n_args,
                   const gex_AM_Arg_t *args)
{
    gex_Token_Info_t info = info_of(token);
    CHECK_EQUAL(info.gex_srcrank, info.gex_is_req ? previous_pe : next_pe);
    CHECK_EQUAL(info.gex_is_long, trial.kind == LONG);
    CHECK(info.gex_ep == endpoint && info.gex_entry->gex_cdata == &client);
    CHECK_EQUAL(info.gex_entry->gex_nargs, n_args);
    CHECK_EQUAL(n_args, trial.n_args);
    for (int i = 0; i < n_args; i++)
        CHECK_EQUAL(args[i], argument(i));
    CHECK_EQUAL(size, trial.size);
    CHECK(pattern_matches(payload, size, trial.serial, 0));
    char *own = gex_Segment_QueryAddr(segment);
    if (trial.kind == LONG)
        CHECK(payload == own + (info.gex_is_req ? REQUEST_OFFSET : REPLY_OFFSET));
    if (trial.kind == MEDIUM)
        CHECK_EQUAL((uintptr_t)payload % _Alignof(max_align_t), 0);
    if (info.gex_is_req)
        send(token, payload, previous_segment + REPLY_OFFSET, GEX_EVENT_NOW);
    ++*(info.gex_is_req ? &requests : &replies);
}

#define HANDLERS(M)                                                                             \
    static void short_##M(gex_Token_t token GEX_IMPL_ARGS_##M(GEX_IMPL_PARAMETER))              \
    {                                                                                           \
        arrive(token, NULL, 0, M, (gex_AM_Arg_t[]){GEX_IMPL_ARGS_##M(GEX_IMPL_VALUE) 0});       \
    }                                                                                           \
    static void payload_##M(gex_Token_t token, void *payload,                                   \
                            size_t size GEX_IMPL_ARGS_##M(GEX_IMPL_PARAMETER))                  \
    {                                                                                           \
        arrive(token, payload, size, M, (gex_AM_Arg_t[]){GEX_IMPL_ARGS_##M(GEX_IMPL_VALUE) 0}); \
    }
GEX_IMPL_EACH_COUNT(HANDLERS)

#define ADD_HANDLERS(M)                                                    \
    add_handler(&short_handlers[M], (gex_AM_Fn_t)short_##M, ANY_SHORT, M); \
    add_handler(&payload_handlers[M], (gex_AM_Fn_t)payload_##M, ANY_PAYLOAD, M);

static void run_trial(enum kind kind, enum style style, int n_args, size_t size)
{
    trial.kind = kind;
    trial.style = style;
    trial.n_args = n_args;
    trial.size = size;
    trial.serial++;
    describe("kind %d, style %d, %d arguments, %zu bytes", kind, style, n_args, size);
    pattern_fill(source, size, trial.serial, 0);
    barrier();
    gex_Event_t event = GEX_EVENT_INVALID, *ways[] = {GEX_EVENT_NOW, GEX_EVENT_GROUP, &event};
    send(NULL, source, next_segment + REQUEST_OFFSET, ways[random_at(1, trial.serial) % 3]);
    gex_Event_Wait(event);
    gex_NBI_Wait(GEX_EC_AM, 0);
    memset(source, 0, size);
    GASNET_BLOCKUNTIL(requests == trial.serial && replies == trial.serial);
}

static void every_count_of_arguments(void)
{
    next_segment = segment_of(next_pe);
    previous_segment = segment_of(previous_pe);
    GEX_IMPL_EACH_COUNT(ADD_HANDLERS)
    for (int n_args = 0; n_args <= (int)gex_AM_MaxArgs(); n_args++) {
        run_trial(SHORT, FIXED, n_args, 0);
        for (enum style style = FIXED; style < STYLES; style++) {
            run_trial(MEDIUM, style, n_args, 41 + n_args);
            run_trial(LONG, style, n_args, 41 + n_args);
        }
    }
}

static void sizes_at_the_edges(void)
{
    static const size_t sizes[] = {0, 1, 48, 49, 8192, 8193, 64000, gex_AM_LUBRequestMedium()};
    for (enum style style = FIXED; style < STYLES; style++) {
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            run_trial(MEDIUM, style, i % 2 ? 16 : 0, sizes[i]);
            run_trial(LONG, style, i % 2 ? 16 : 0, sizes[i]);
        }
        run_trial(LONG, style, 16, style == FIXED ? gex_AM_LUBRequestLong() : 200001);
    }
}

const test_case message_cases[] = {
    {"every_count_of_arguments", every_count_of_arguments},
    {"sizes_at_the_edges", sizes_at_the_edges},
    {0},
};

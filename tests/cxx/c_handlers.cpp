// Usage: c_handlers KIND [caught]
// Throws on the last PE from a function that a C interface calls, with a catch round the call of
// Peal. With "caught", the function catches the exception itself, and the job carries on.
#define GASNET_SEQ
#include <gasnet_coll.h>
#include <gasnetex.h>
#include <habu.h>
#include <peal.h>

#include <cstring>
#include <stdexcept>

#include "harness/check.h"

static bool catches_inside, throws_anywhere;
static int calls;

static void misbehave()
{
    calls++;
    try {
        if (throws_anywhere || peal_my_pe() == peal_n_pes() - 1)
            throw std::runtime_error("the program's own words");
    } catch (const std::runtime_error &) {
        if (!catches_inside)
            throw;
    }
}

static int next_pe()
{
    return (peal_my_pe() + 1) % peal_n_pes();
}

static int64_t word;

static void operation()
{
    peal_array_options options = {sizeof options, PEAL_INT64, PEAL_BLOCK, 0};
    peal_array array;
    peal_handler handler;
    CHECK_OK(peal_array_register(&word, 1, &options, &array));
    CHECK_OK(peal_handler_register([](const peal_call *) { misbehave(); }, 0, nullptr, &handler));
    CHECK_OK(peal_invoke(0, peal_at(array, next_pe(), 0), handler, nullptr, 0, nullptr));
}

static void habu()
{
    habu_init(1);
    habu_mem_t memory = habu_register_memory(&word, sizeof word, 1);
    habu_op_t op =
        habu_register_op([](habu_mem_t, int64_t, void *, void *, int) { misbehave(); }, 0, nullptr);
    habu_op(memory, 0, next_pe(), op, nullptr, 0);
    habu_barrier(0);
}

static void callback()
{
    peal_key key;
    peal_async async = {sizeof async, nullptr, [](peal_status, void *) { misbehave(); }, nullptr};
    int64_t value = 1;
    CHECK_OK(peal_region_register(&word, sizeof word, &key));
    CHECK_OK(peal_region_put(&key, 0, &value, sizeof value, &async));
    CHECK_OK(peal_flush_all());
}

static gex_EP_t endpoint;

static gex_TM_t start_gasnet()
{
    gex_Client_t client;
    gex_TM_t team;
    CHECK_OK(gex_Client_Init(&client, &endpoint, &team, "THROWS", nullptr, nullptr, 0));
    return team;
}

static void send_message(gex_AM_Fn_t function, gex_Flags_t kind)
{
    gex_TM_t team = start_gasnet();
    gex_AM_Entry_t entry = {0, function, kind | GEX_FLAG_AM_REQUEST, 0, nullptr, "handler"};
    CHECK_OK(gex_EP_RegisterHandlers(endpoint, &entry, 1));
    CHECK_OK(peal_barrier());
    if (kind == GEX_FLAG_AM_SHORT)
        gex_AM_RequestShort0(team, next_pe(), entry.gex_index, 0);
    else
        gex_AM_RequestMedium0(team, next_pe(), entry.gex_index, &word, 8, GEX_EVENT_NOW, 0);
    GASNET_BLOCKUNTIL(calls);
}

static void short_message()
{
    send_message((gex_AM_Fn_t) + [](gex_Token_t) { misbehave(); }, GEX_FLAG_AM_SHORT);
}

static void medium_message()
{
    send_message((gex_AM_Fn_t) + [](gex_Token_t, void *, size_t) { misbehave(); },
                 GEX_FLAG_AM_MEDIUM);
}

static void reduction()
{
    throws_anywhere = true; // GASNet-EX does not say which PEs run the function
    int64_t result;
    gex_Event_Wait(gex_Coll_ReduceToOneNB(
        start_gasnet(), peal_n_pes() - 1, &result, &word, GEX_DT_USER, sizeof word, 1, GEX_OP_USER,
        [](const void *, void *, size_t, const void *) { misbehave(); }, nullptr, 0));
}

static void stream()
{
    peal_stream_options options = {sizeof options, sizeof word,
                                   [](const peal_items *) { misbehave(); }, nullptr, 0};
    peal_stream handle;
    CHECK_OK(peal_stream_create(&options, &handle));
    CHECK_OK(peal_stream_send(0, handle, next_pe(), &word, sizeof word));
}

// Every PE gives each key twice, and some key belongs to the last PE.
static peal_map filled_map(peal_map_op op)
{
    peal_map_options options = {};
    options.size = sizeof options;
    options.value_type = PEAL_INT64;
    options.combine = [](void *, const void *, void *) { misbehave(); };
    peal_map map;
    CHECK_OK(peal_map_create(&options, &map));
    for (uint64_t i = 0, key = 0; i < 200; key = ++i / 2)
        CHECK_OK(peal_map_update(0, map, op, &key, sizeof key, &word));
    return map;
}

static void visit(const peal_map_entry *, void *)
{
    misbehave();
}

static constexpr test_case kinds[] = {
    {"operation", operation},
    {"habu", habu},
    {"callback", callback},
    {"short", short_message},
    {"medium", medium_message},
    {"reduction", reduction},
    {"stream", stream},
    {"combine", [] { filled_map(PEAL_MAP_COMBINE); }},
    {"for_each", [] { CHECK_OK(peal_map_for_each(filled_map(PEAL_MAP_PUT), visit, nullptr)); }},
    {"top", [] { CHECK_OK(peal_map_top(filled_map(PEAL_MAP_PUT), 1, visit, nullptr)); }},
};

int main(int argc, char **argv)
{
    catches_inside = argc > 2;
    CHECK_OK(peal_init());
    try {
        for (const test_case &kind : kinds)
            if (std::strcmp(kind.name, argv[1]) == 0)
                kind.run();
        CHECK_OK(peal_barrier());
    } catch (const std::runtime_error &) {
        FAIL("the exception went through Peal");
    }
    CHECK_OK(peal_allreduce(&calls, 1, PEAL_INT32, PEAL_ADD));
    CHECK(calls);
    CHECK_OK(peal_finalize());
}

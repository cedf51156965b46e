/* What the calls refuse, and the life of handles. */
#include "suites.h"

#include <limits.h>
#include <stdlib.h>

#define MAX_CONTAINERS 16384

static void check_creation_fails(peal_stream_options on_last, peal_status expected)
{
    peal_stream_options good = {sizeof good, 8, .handler = count_items};
    peal_stream stream = 0;
    CHECK_EQUAL(peal_stream_create(me == n_pes - 1 ? &on_last : &good, &stream), expected);
    CHECK_EQUAL(stream, 0);
}

static void creation_fails_on_every_pe(void)
{
    const peal_stream_options good = {sizeof good, 8, .handler = count_items};
    peal_stream stream;
    CHECK_EQUAL(peal_stream_create(me ? &good : NULL, &stream), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_stream_create(&good, me ? &stream : NULL), PEAL_ERR_ARGUMENT);
    peal_stream_options bad[] = {good, good, good, good, good, good};
    bad[0].size = 0;
    bad[1].item_size = 0;
    bad[2].handler = NULL;
    bad[3].item_size = 9; /* these two differ from the other PEs' */
    bad[4].concurrent = 1;
    for (int i = 0; i < (n_pes > 1 ? 5 : 3); i++)
        check_creation_fails(bad[i], PEAL_ERR_ARGUMENT);
    bad[5].item_size = PEAL_MAX_PAYLOAD + 1;
    check_creation_fails(bad[5], PEAL_ERR_LIMIT);
}

/* Each is tried twice, the second time with a run open for the short path to find. */
static void bad_items_are_not_sent(void)
{
    static char item[PEAL_MAX_PAYLOAD + 1];
    int64_t handled = 0;
    peal_stream fixed = stream_of(8, count_items, &handled, false);
    peal_stream varying = stream_of(PEAL_VARIABLE_SIZE, count_items, &handled, true);
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 2; i++) {
            peal_stream stream = i ? varying : fixed;
            CHECK_EQUAL(peal_stream_send(1, stream, me, item, 8), PEAL_ERR_HANDLE);
            CHECK_EQUAL(peal_stream_send(-1, stream, me, item, 8), PEAL_ERR_HANDLE);
            CHECK_EQUAL(peal_stream_send(0, stream ^ 1U << 31, me, item, 8), PEAL_ERR_HANDLE);
            CHECK_EQUAL(peal_stream_send(0, stream, n_pes, item, 8), PEAL_ERR_PE);
            CHECK_EQUAL(peal_stream_send(0, stream, -1, item, 8), PEAL_ERR_PE);
            CHECK_EQUAL(peal_stream_send(0, stream, me, NULL, 8), PEAL_ERR_ARGUMENT);
        }
        CHECK_EQUAL(peal_stream_send(0, 0, me, item, 8), PEAL_ERR_HANDLE);
        CHECK_EQUAL(peal_stream_send(0, fixed, me, item, 16), PEAL_ERR_ARGUMENT);
        CHECK_EQUAL(peal_stream_send(0, fixed, me, item, 0), PEAL_ERR_ARGUMENT);
        CHECK_EQUAL(peal_stream_send(0, varying, me, item, sizeof item), PEAL_ERR_LIMIT);
        CHECK_EQUAL(peal_stream_send(0, varying, me, item, PEAL_VARIABLE_SIZE), PEAL_ERR_LIMIT);
        CHECK_OK(peal_stream_send(0, fixed, me, item, 8));
        CHECK_OK(peal_stream_send(0, varying, me, NULL, 0));
    }
    CHECK_OK(peal_stream_destroy(fixed));
    CHECK_OK(peal_stream_destroy(varying));
    CHECK_EQUAL(handled, 4);
}

static void a_bad_bulk_call_sends_nothing(void)
{
    enum {
        COUNT = 3000
    };
    static int pes[COUNT];
    static uint64_t items[COUNT], offsets[COUNT + 1];
    int64_t handled = 0;
    peal_stream fixed = stream_of(8, count_items, &handled, false);
    peal_stream varying = stream_of(PEAL_VARIABLE_SIZE, count_items, &handled, false);
    const int bad_pes[] = {n_pes, -1, INT_MIN, INT_MAX}, places[] = {0, 2000, COUNT - 1};
    for (size_t i = 0; i < COUNT_OF(bad_pes) * COUNT_OF(places); i++) {
        pes[places[i % 3]] = bad_pes[i / 3];
        CHECK_EQUAL(peal_stream_send_many(0, fixed, pes, items, NULL, COUNT), PEAL_ERR_PE);
        CHECK_EQUAL(peal_stream_send_many(0, varying, pes, items, offsets, COUNT), PEAL_ERR_PE);
        pes[places[i % 3]] = 0;
    }
    CHECK_EQUAL(peal_stream_send_many(1, fixed, pes, items, NULL, 1), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_stream_send_many(0, 0, pes, items, NULL, 1), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_stream_send_many(0, fixed, NULL, items, NULL, 1), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_stream_send_many(0, fixed, pes, NULL, NULL, 1), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_stream_send_many(0, fixed, pes, items, offsets, 1), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_stream_send_many(0, varying, pes, items, NULL, 1), PEAL_ERR_ARGUMENT);
    CHECK_EQUAL(peal_stream_send_many(0, fixed, pes, items, NULL, SIZE_MAX / 4), PEAL_ERR_OVERFLOW);
    offsets[COUNT] = PEAL_MAX_PAYLOAD + 1;
    CHECK_EQUAL(peal_stream_send_many(0, varying, pes, items, offsets, COUNT), PEAL_ERR_LIMIT);
    offsets[COUNT] = 1;
    CHECK_EQUAL(peal_stream_send_many(0, varying, pes, NULL, offsets, COUNT), PEAL_ERR_ARGUMENT);
    offsets[COUNT - 1] = 2;
    CHECK_EQUAL(peal_stream_send_many(0, varying, pes, items, offsets, COUNT), PEAL_ERR_ARGUMENT);
    CHECK_OK(peal_stream_send_many(0, fixed, NULL, NULL, NULL, 0));
    CHECK_OK(peal_barrier());
    CHECK_EQUAL(handled, 0);

    CHECK_OK(peal_stream_send_many(0, varying, pes, NULL, offsets, COUNT - 2)); /* all empty */
    CHECK_OK(peal_stream_destroy(fixed));
    CHECK_OK(peal_stream_destroy(varying));
    CHECK_EQUAL(handled, me ? 0 : (COUNT - 2) * n_pes);
}

static void stale_handles_are_refused(void)
{
    int64_t handled = 0, word = 0;
    peal_stream stale = stream_of(8, count_items, &handled, false);
    CHECK_OK(peal_stream_destroy(stale));
    peal_stream fresh = stream_of(8, count_items, &handled, false);
    peal_stream other = stream_of(8, count_items, &handled, false);
    peal_array array;
    peal_array_options options = {.size = sizeof options, .type = PEAL_INT64};
    CHECK_OK(peal_array_register(&word, 1, &options, &array));

    CHECK_OK(peal_stream_send(0, fresh, me, &word, 8));
    CHECK_EQUAL(peal_stream_send(0, stale, me, &word, 8), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_stream_send(0, array, me, &word, 8), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_update(0, peal_at(fresh, me, 0), PEAL_INC, NULL), PEAL_ERR_HANDLE);
    CHECK_EQUAL(peal_stream_destroy(me ? fresh : stale), PEAL_ERR_HANDLE);
    if (n_pes > 1)
        CHECK_EQUAL(peal_stream_destroy(me ? fresh : other), PEAL_ERR_ARGUMENT);
    CHECK_OK(peal_stream_destroy(fresh));
    CHECK_OK(peal_stream_destroy(other));
    CHECK_OK(peal_array_unregister(array));
    CHECK_EQUAL(handled, 1);
}

static void streams_run_out_and_come_back(void)
{
    peal_stream *streams = zeroed(MAX_CONTAINERS, sizeof *streams);
    int64_t *handled = zeroed(MAX_CONTAINERS, sizeof *handled);
    for (int i = 0; i < MAX_CONTAINERS; i++)
        streams[i] = stream_of(1 + i % 3, count_items, &handled[i], false);
    check_creation_fails(
        (peal_stream_options){sizeof(peal_stream_options), 8, .handler = count_items},
        PEAL_ERR_LIMIT);
    CHECK_OK(peal_stream_destroy(streams[9000]));
    streams[9000] = stream_of(1, count_items, &handled[9000], false);
    for (int i = 0; i < MAX_CONTAINERS; i++)
        for (int copies = i % 5; copies; copies--)
            CHECK_OK(peal_stream_send(0, streams[i], pe_after(me, i), "abc", 1 + i % 3));
    CHECK_OK(peal_barrier());
    for (int i = 0; i < MAX_CONTAINERS; i++)
        CHECK_EQUAL(handled[i], i % 5);
    free(streams); /* finalizing destroys them */
    free(handled);
}

const test_case call_cases[] = {
    {"creation_fails_on_every_pe", creation_fails_on_every_pe},
    {"bad_items_are_not_sent", bad_items_are_not_sent},
    {"a_bad_bulk_call_sends_nothing", a_bad_bulk_call_sends_nothing},
    {"stale_handles_are_refused", stale_handles_are_refused},
    {0},
};

const test_case many_cases[] = {{"streams_run_out_and_come_back", streams_run_out_and_come_back},
                                {0}};

/* Damaged batches, handed straight to the two decoders in a job of one PE. Each starts with a
 * sound run, which must not be applied either. */
#include "aggregate/execute.h"
#include "aggregate/gather.h"
#include "aggregate/packed.h"
#include "aggregate/registry.h"
#include "rma/target.h"

#include <stddef.h>

#include "harness/unit.h"

enum {
    WORDS = 4
};

/* Additions: the first to word 0, and the second to words 1 and 2. */
struct runs {
    struct run first;
    uint64_t first_record[2];
    struct run second;
    uint64_t records[2][2];
};

static uint64_t words[WORDS + 1]; /* the last is outside the region and the array */
static region_id region;
static unsigned array, handler;

static void count_call(const peal_call *call)
{
    ++*(uint64_t *)call->element;
}

static int start(void **state)
{
    (void)state;
    const peal_array_options options = {.size = sizeof options, .type = PEAL_UINT64};
    peal_array new_array;
    peal_handler new_handler;
    if (peal_init() || region_add((struct span){(char *)words, WORDS * sizeof *words}, &region) ||
        peal_array_register(words, WORDS, &options, &new_array) ||
        peal_handler_register(count_call, 4, NULL, &new_handler))
        return -1;
    array = array_id(new_array);
    handler = user_op_id(new_handler);
    return 0;
}

static int stop(void **state)
{
    (void)state;
    return peal_finalize();
}

enum decoder {
    ONE_SIDED,
    AGGREGATED,
    DECODERS
};

static struct runs sound_runs(enum decoder decoder)
{
    uint64_t key = decoder == ONE_SIDED ? target_key(region, PEAL_UINT64, PEAL_ADD, 0)
                                        : key_for(PEAL_ADD, array);
    uint64_t step = decoder == ONE_SIDED ? sizeof *words : 1;
    return (struct runs){{key, 16, 8, 1}, {0, 5}, {key, 32, 8, 1}, {{step, 6}, {2 * step, 7}}};
}

static bool accepts(enum decoder decoder, const struct runs *runs, size_t size)
{
    size_t header_size = decoder == ONE_SIDED ? 0 : sizeof(struct batch_header);
    struct buffer *batch = buffer_get(header_size + sizeof *runs), *results = NULL;
    memcpy(batch->data + header_size, runs, sizeof *runs);
    batch->size = (uint32_t)(header_size + size);
    memset(words, 0, sizeof words);
    bool accepted = decoder == ONE_SIDED ? (results = target_serve(batch)) != NULL
                                         : batch_execute(engine.contexts, batch, false, false);
    if (results)
        buffer_put(results);
    buffer_put(batch);
    return accepted;
}

static void assert_rejected(enum decoder decoder, struct runs runs, size_t size)
{
    assert_false(accepts(decoder, &runs, size));
    assert_memory_equal(words, (uint64_t[WORDS + 1]){0}, sizeof words);
}

static void assert_run_rejected(enum decoder decoder, struct run second)
{
    struct runs runs = sound_runs(decoder);
    runs.second = second;
    assert_rejected(decoder, runs, sizeof runs);
}

static void a_sound_batch_is_applied(void **state)
{
    (void)state;
    const uint64_t expected[WORDS + 1] = {5, 6, 7};
    for (enum decoder decoder = 0; decoder < DECODERS; decoder++) {
        struct runs runs = sound_runs(decoder);
        assert_true(accepts(decoder, &runs, sizeof runs));
        assert_memory_equal(words, expected, sizeof words);
    }
}

static void a_cut_inside_any_run(void **state)
{
    (void)state;
    for (enum decoder decoder = 0; decoder < DECODERS; decoder++)
        for (size_t size = 1; size < sizeof(struct runs); size++)
            if (size != offsetof(struct runs, second))
                assert_rejected(decoder, sound_runs(decoder), size);
}

static void a_run_that_does_not_add_up(void **state)
{
    (void)state;
    static const struct run shapes[] = {
        {0, 0, 8, 1},  {0, 16, 8, 1}, {0, 24, 8, 1},  {0, 48, 8, 1},          {0, 0xfffffff0, 8, 1},
        {0, 32, 8, 0}, {0, 32, 0, 0}, {0, 32, 8, 3},  {0, 32, 8, UINT16_MAX}, {0, 32, 0, 1},
        {0, 32, 4, 1}, {0, 32, 0, 4}, {0, 32, 24, 1}, {0, 32, UINT16_MAX, 1},
    };
    for (enum decoder decoder = 0; decoder < DECODERS; decoder++)
        for (size_t i = 0; i < COUNT_OF(shapes); i++) {
            struct run run = shapes[i];
            run.key = sound_runs(decoder).second.key;
            assert_run_rejected(decoder, run);
        }
}

static void a_key_that_makes_no_sense(void **state)
{
    (void)state;
    const uint64_t one_sided[] = {
        target_key(region, PEAL_UINT64, (peal_op)99, 0),
        target_key(region, (peal_type)9, PEAL_ADD, 0),
        target_key(region, PEAL_DOUBLE, PEAL_XOR, 0),
        target_key(region, PEAL_BYTES, PEAL_ADD, 0),
        target_key(region, PEAL_BYTES, PEAL_PUT, TARGET_FETCHES),
    };
    const uint64_t aggregated[] = {
        key_for(OP_FETCHING - 1, array),
        key_for(PEAL_ADD, array + 1),
        key_for(PEAL_ADD, NO_ID),
        key_for(PEAL_ADD + OP_FETCHING, array),
        key_with_reply(key_for(PEAL_ADD, array), array, 0),
        key_for(handler, array), /* its payload has another size */
        key_for(handler + 1, array),
        key_for(PEAL_ADD, array) | KEY_GATHER,
    };
    for (size_t i = 0; i < COUNT_OF(one_sided); i++)
        assert_run_rejected(ONE_SIDED, (struct run){one_sided[i], 32, 8, 1});
    for (size_t i = 0; i < COUNT_OF(aggregated); i++)
        assert_run_rejected(AGGREGATED, (struct run){aggregated[i], 32, 8, 1});
}

static void an_offset_outside_the_region(void **state)
{
    (void)state;
    static const uint64_t offsets[] = {4, 25, 32, UINT64_MAX - 7, UINT64_C(1) << 63};
    struct runs runs = sound_runs(ONE_SIDED);
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        runs.records[1][0] = offsets[i];
        assert_rejected(ONE_SIDED, runs, sizeof runs);
    }
    runs = sound_runs(ONE_SIDED);
    runs.second.key = target_key(region, PEAL_BYTES, PEAL_GET, TARGET_FETCHES);
    runs.records[1][1] = -runs.records[1][0]; /* a size that wraps round to the start */
    assert_rejected(ONE_SIDED, runs, sizeof runs);
}

static void an_index_outside_the_array(void **state)
{
    (void)state;
    static const uint64_t indices[] = {WORDS, UINT64_MAX, (UINT64_C(1) << 61) + 2};
    struct runs runs = sound_runs(AGGREGATED);
    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        runs.records[0][0] = indices[i];
        assert_rejected(AGGREGATED, runs, sizeof runs);
    }
}

/* A run of one record, after the sound one. */
static bool accepts_record(uint64_t key, size_t leading_words, const void *record,
                           size_t payload_size)
{
    struct runs sound = sound_runs(AGGREGATED);
    size_t size = record_size(leading_words, payload_size);
    sound.second = (struct run){key, size, payload_size, leading_words};
    size_t before = sizeof(struct batch_header) + offsetof(struct runs, records);
    struct buffer *batch = buffer_get(before + size);
    memcpy(batch->data + sizeof(struct batch_header), &sound, offsetof(struct runs, records));
    memcpy(batch->data + before, record, size);
    batch->size = (uint32_t)(before + size);
    memset(words, 0, sizeof words);
    bool accepted = batch_execute(engine.contexts, batch, false, false);
    buffer_put(batch);
    if (!accepted)
        assert_memory_equal(words, (uint64_t[WORDS + 1]){0}, sizeof words);
    return accepted;
}

/* Adds 6 to word 1, and -7 to word 3. */
struct packed {
    uint64_t window;
    struct packed_header header;
    int16_t records[2][2];
    uint64_t rest[PACKED_MAX_BYTES / sizeof(uint64_t)];
};

#define PACKED_SIZE(record_bytes) (sizeof(struct packed_header) + (record_bytes) + COLUMNS_SLACK)

static const struct packed sound_packed = {
    1, {.count = 2, .op = PEAL_ADD, .offset_size = 2, .operand_size = 2}, {{0, 6}, {2, -7}}, {0}};

static bool accepts_packed(const struct packed *packed, size_t payload_size)
{
    return accepts_record(key_for(OP_PACKED, array), 1, packed, payload_size);
}

static void a_packed_run_of_the_wrong_size(void **state)
{
    (void)state;
    for (size_t size = 0; size < 2 * PACKED_SIZE(8); size++)
        assert_int_equal(accepts_packed(&sound_packed, size), size == PACKED_SIZE(8));
    assert_true(accepts_packed(&sound_packed, PACKED_SIZE(8)));
    assert_memory_equal(words, ((uint64_t[WORDS + 1]){5, 6, 0, -7}), sizeof words);
}

/* Each is tried at the size that its header calls for. */
static void a_packed_header_that_makes_no_sense(void **state)
{
    (void)state;
    static const struct packed_header headers[] = {
        {.count = 0, .op = PEAL_ADD, .offset_size = 2},
        {.count = 1, .op = PEAL_INC, .offset_size = 2},
        {.count = 1, .op = OP_BLOCK, .offset_size = 2},
        {.count = 1, .op = PEAL_ADD + OP_FETCHING, .offset_size = 2},
        {.count = 1, .op = PEAL_ADD, .offset_size = 0},
        {.count = 1, .op = PEAL_ADD, .offset_size = 3},
        {.count = 1, .op = PEAL_ADD, .offset_size = 8},
        {.count = 1, .op = PEAL_ADD, .offset_size = 2, .operand_size = 1},
        {.count = 1, .op = PEAL_ADD, .offset_size = 2, .operand_size = 6},
        {.count = 1, .op = PEAL_ADD, .offset_size = 2, .operand_size = 16},
        {.count = 1, .op = PEAL_COMPARE_SWAP, .offset_size = 2},
        {.count = 1, .op = PEAL_COMPARE_SWAP, .offset_size = 2, .operand_size = 8},
        {.count = 1, .op = PEAL_GET, .offset_size = 2},
        {.count = 1, .op = PEAL_GET, .offset_size = 2, .operand_size = 8, .fetches = 1},
        {.count = 1, .op = PEAL_GET, .offset_size = 2, .fetches = 1, .origin = 1},
        {.count = 2 * PACKED_MAX_FETCHED, .op = PEAL_GET, .offset_size = 2, .fetches = 1},
    };
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        struct packed packed = {.header = headers[i]};
        size_t bytes = headers[i].count * format_stride(packed_format(&headers[i]));
        assert_false(accepts_packed(&packed, PACKED_SIZE(round_up(bytes, 8))));
    }
}

static void a_packed_offset_outside_the_array(void **state)
{
    (void)state;
    static const uint64_t windows[] = {2, WORDS, UINT64_MAX, UINT64_MAX - 1, UINT64_C(1) << 61};
    for (size_t i = 0; i < COUNT_OF(windows); i++) {
        struct packed packed = sound_packed;
        packed.window = windows[i];
        assert_false(accepts_packed(&packed, PACKED_SIZE(8)));
    }
    for (size_t record = 0; record < 2; record++) {
        struct packed packed = sound_packed;
        packed.records[record][0] = record ? WORDS - 1 : -1;
        assert_false(accepts_packed(&packed, PACKED_SIZE(8)));
    }
    struct packed wide = sound_packed; /* the operands become the offsets' upper halves */
    wide.header.offset_size = 4;
    wide.header.operand_size = 0;
    assert_false(accepts_packed(&wide, PACKED_SIZE(8)));
}

static uint32_t gather_into(uint64_t *slots, uint32_t count)
{
    struct gather gather = {
        .awaited = count, .n_slots = count, .size = sizeof *slots, .values = (char *)slots};
    return gather_open(engine.contexts, gather);
}

static bool accepts_results(uint64_t ticket, size_t size)
{
    return accepts_record(key_for(OP_RESULTS, array), 1, (uint64_t[]){ticket, 7, 8, 9, 10}, size);
}

static void results_that_were_not_asked_for(void **state)
{
    (void)state;
    uint64_t slots[3 + 1] = {0};
    assert_false(accepts_results(0, 8));
    uint32_t gather = gather_into(slots, 3);
    const struct {
        uint32_t gather, slot, size;
    } bad[] = {{gather, 0, 0},           {gather, 0, 4},
               {gather, 0, 12},          {gather, 0, 32},
               {gather, 1, 24},          {gather, 3, 8},
               {gather + 1, 0, 8},       {UINT32_MAX, 0, 8},
               {gather, UINT32_MAX, 16}, {gather, UINT32_C(1) << 29, 8}};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(accepts_results(gather_slot_id(bad[i].gather, bad[i].slot), bad[i].size));
    assert_memory_equal(slots, (uint64_t[4]){0}, sizeof slots);

    assert_true(accepts_results(gather_slot_id(gather, 1), 16));
    assert_false(accepts_results(gather_slot_id(gather, 0), 16)); /* only one is still awaited */
    assert_true(accepts_results(gather_slot_id(gather, 0), 8));
    assert_false(accepts_results(gather_slot_id(gather, 1), 8));
    assert_memory_equal(slots, ((uint64_t[4]){7, 7, 8}), sizeof slots);
}

static void a_gather_key_that_makes_no_sense(void **state)
{
    (void)state;
    uint64_t result = 0;
    uint32_t gather = gather_into(&result, 1);
    const uint64_t record[] = {0, gather_slot_id(gather, 0), 1};
    const struct {
        unsigned op;
        int endpoint;
        size_t payload_size;
    } bad[] = {{PEAL_ADD + OP_FETCHING, 1, 8},  {PEAL_ADD + OP_FETCHING, -1, 8},
               {PEAL_ADD + OP_FETCHING, 0, 0},  {PEAL_ADD, 0, 8},
               {OP_BLOCK + OP_FETCHING, 0, 8},  {OP_RESULTS + OP_FETCHING, 0, 8},
               {OP_PACKED + OP_FETCHING, 0, 8}, {handler, 0, 4}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        uint64_t key = key_with_gather(key_for(bad[i].op, array), (uint32_t)bad[i].endpoint);
        assert_false(accepts_record(key, 2, record, bad[i].payload_size));
    }
    uint64_t key = key_with_gather(key_for(PEAL_ADD + OP_FETCHING, array), 0);
    assert_false(accepts_record(key, 2, (uint64_t[]){WORDS, record[1], 1}, 8));
    assert_true(accepts_record(key, 2, record, 8));
    assert_int_equal(peal_context_barrier(0), PEAL_OK);
    assert_int_equal(result, 5);
    assert_int_equal(words[0], 6);
}

static void count_items(const peal_items *items)
{
    words[1] += items->count;
}

static void items_that_do_not_add_up(void **state)
{
    (void)state;
    peal_stream fixed, varying;
    peal_stream_options options = {sizeof options, 3, .handler = count_items};
    assert_int_equal(peal_stream_create(&options, &fixed), PEAL_OK);
    options.item_size = PEAL_VARIABLE_SIZE;
    assert_int_equal(peal_stream_create(&options, &varying), PEAL_OK);
    const struct {
        uint64_t key, record[2]; /* the source, and the items */
        size_t size, count;      /* the count is 0 if the run must be rejected */
    } runs[] = {
        {items_key(fixed, 0), {0, 0}, 6, 2},
        {items_key(fixed, 0), {0, 0}, 7, 0},
        {items_key(fixed, 0), {0, 0}, 0, 0},
        {items_key(fixed, 0), {1, 0}, 6, 0},
        {items_key(fixed, 1), {0, 0}, 6, 0},
        {items_key(fixed + ID_COUNT, 0), {0, 0}, 6, 0},
        {items_key(0, 0), {0, 0}, 6, 0},
        {items_key(fixed, 0) | KEY_REPLY, {0, 0}, 6, 0},
        {items_key(varying, 0), {0, 3}, 7, 2}, /* sizes of 3 and 0 */
        {items_key(varying, 0), {0, 3}, 6, 0},
        {items_key(varying, 0), {0, 3}, 4, 0},
        {items_key(varying, 0), {0, 0xffff}, 8, 0},
    };
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_int_equal(accepts_record(runs[i].key, 1, runs[i].record, runs[i].size),
                         runs[i].count > 0);
        assert_int_equal(words[1], runs[i].count);
    }
}

/* Results cannot show which route they took, so the job tests rely on this. */
static void routes_switch_past_64_contexts(void **state)
{
    (void)state;
    assert_int_equal(peal_contexts_set(64), PEAL_OK);
    assert_int_equal(engine.relay_hops, 0);
    assert_int_equal(peal_contexts_set(65), PEAL_OK);
    assert_int_equal(engine.relay_hops, 8);
    assert_int_equal(peal_contexts_set(1), PEAL_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_batch_is_applied),
        cmocka_unit_test(a_cut_inside_any_run),
        cmocka_unit_test(a_run_that_does_not_add_up),
        cmocka_unit_test(a_key_that_makes_no_sense),
        cmocka_unit_test(an_offset_outside_the_region),
        cmocka_unit_test(an_index_outside_the_array),
        cmocka_unit_test(a_packed_run_of_the_wrong_size),
        cmocka_unit_test(a_packed_header_that_makes_no_sense),
        cmocka_unit_test(a_packed_offset_outside_the_array),
        cmocka_unit_test(results_that_were_not_asked_for),
        cmocka_unit_test(a_gather_key_that_makes_no_sense),
        cmocka_unit_test(items_that_do_not_add_up),
        cmocka_unit_test(routes_switch_past_64_contexts),
    };
    return cmocka_run_group_tests(tests, start, stop);
}

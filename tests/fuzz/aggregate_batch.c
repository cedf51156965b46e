/* Feeds arbitrary batches to an owner, or a relay, of aggregated operations, and then the batches
 * that those give rise to. Nothing may be touched outside the arrays, the gathers and the items. */
#include "aggregate/execute.h"
#include "aggregate/flow.h"
#include "aggregate/gather.h"
#include "aggregate/items.h"
#include "aggregate/packed.h"
#include "batch_input.h"

static struct {
    peal_type type;
    size_t item_size, count;
    struct area area;
    peal_array handle;
} tables[] = {
    {.type = PEAL_INT64, .item_size = 8, .count = 100, .area.guard = 64},
    {.type = PEAL_INT64, .item_size = 8, .count = 3},
    {.type = PEAL_UINT32, .item_size = 4, .count = 33},
    {.type = PEAL_DOUBLE, .item_size = 8, .count = 16, .area.guard = 64},
    {.type = PEAL_FLOAT, .item_size = 4, .count = 0, .area.guard = 64},
    {.type = PEAL_BYTES, .item_size = 3, .count = 50, .area.guard = 61},
    {.type = PEAL_BYTES, .item_size = 1000, .count = 20},
};

/* Each input starts with these gathers open, under these numbers. */
static struct {
    size_t size, count;
    struct area area;
} gathers[] = {{.size = 8, .count = 300},
               {.size = 4, .count = 70, .area.guard = 64},
               {.size = 8, .count = 2, .area.guard = 64}};

static size_t payload_sizes[] = {0, 12, PEAL_VARIABLE_SIZE};

static struct stream {
    size_t item_size;
    peal_stream handle;
} streams[] = {{.item_size = 1}, {.item_size = 12}, {.item_size = PEAL_VARIABLE_SIZE}};

static size_t item_size_of(peal_array array)
{
    size_t i = 0;
    while (tables[i].handle != array)
        assert(++i < COUNT_OF(tables));
    return tables[i].item_size;
}

/* Touches all that a handler is entitled to. */
static void handle(const peal_call *call)
{
    static unsigned char copy[PEAL_MAX_PAYLOAD];
    size_t expected = *(const size_t *)call->user;
    assert(expected == PEAL_VARIABLE_SIZE ? call->payload_size <= PEAL_MAX_PAYLOAD
                                          : call->payload_size == expected);
    assert((uintptr_t)call->payload % 8 == 0);
    memcpy(copy, call->payload, call->payload_size);
    memset(call->element, 1, item_size_of(call->target.array));
    if (call->reply.array) {
        peal_status status = peal_reply(call, copy);
        assert(status == PEAL_OK || status == PEAL_ERR_RANGE);
    }
}

/* Reads every item, and sends a byte to the first stream for each of the others'. */
static void handle_items(const peal_items *items)
{
    static unsigned char copy[PEAL_MAX_PAYLOAD];
    const struct stream *stream = items->user;
    assert(items->count && (uintptr_t)items->items % 8 == 0 && items->stream == stream->handle);
    assert(!items->offsets == (stream->item_size != PEAL_VARIABLE_SIZE));
    for (size_t i = 0; i < items->count; i++) {
        size_t start = items->offsets ? items->offsets[i] : i * stream->item_size;
        size_t size = items->offsets ? items->offsets[i + 1] - start : stream->item_size;
        assert(size <= PEAL_MAX_PAYLOAD);
        memcpy(copy, (const char *)items->items + start, size);
        if (stream != streams)
            assert(peal_stream_send(items->context, streams->handle, 0, copy, 1) == PEAL_OK);
    }
}

static void set_up(void)
{
    assert(peal_init() == PEAL_OK);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        peal_array_options options = {sizeof options, tables[i].type, i % 2, tables[i].item_size};
        tables[i].area.size = tables[i].count * tables[i].item_size;
        area_open(&tables[i].area);
        assert(peal_array_register(tables[i].area.memory, tables[i].count, &options,
                                   &tables[i].handle) == PEAL_OK);
    }
    for (size_t i = 0; i < COUNT_OF(gathers); i++) {
        gathers[i].area.size = gathers[i].count * gathers[i].size;
        area_open(&gathers[i].area);
    }
    for (size_t i = 0; i < COUNT_OF(payload_sizes); i++) {
        peal_handler handler;
        assert(peal_handler_register(handle, payload_sizes[i], &payload_sizes[i], &handler) ==
               PEAL_OK);
    }
    for (struct stream *stream = streams; stream < streams + COUNT_OF(streams); stream++) {
        peal_stream_options options = {sizeof options, stream->item_size, handle_items, stream, 0};
        assert(peal_stream_create(&options, &stream->handle) == PEAL_OK);
    }
}

/* The last handle is stale, and only tag 0 is in use. */
static uint64_t input_items_key(unsigned bits)
{
    uint32_t handle =
        bits % 4 < COUNT_OF(streams) ? streams[bits % 4].handle : streams->handle + ID_COUNT;
    return items_key(handle, bits >= 0xf0) | (bits & 4 ? KEY_FORWARDED : 0) |
           (bits & 8 ? KEY_CHECKED : 0);
}

/* One id in each range is not in use, and there is no PE 1. */
static uint64_t input_key(struct fuzz_input *input)
{
    const unsigned first_id = NO_ID + 1;
    unsigned bits = input_byte(input), ids = input_byte(input);
    unsigned op = bits % 64 % (OP_FIRST_USER + COUNT_OF(payload_sizes) + 1);
    uint64_t key = op == OP_ITEMS ? input_items_key(ids)
                                  : key_for(op < OP_FIRST_USER ? op : op - OP_FIRST_USER + first_id,
                                            first_id + ids % 8);
    if (bits & 128)
        return bits & 64 ? key_with_gather(key, ids >= 0xf0) : key | KEY_GATHER;
    return bits & 64 ? key_with_reply(key, first_id + ids / 8 % 8, ids >= 0xf0) : key;
}

static uint64_t input_slot_id(struct fuzz_input *input)
{
    uint32_t gather = input_byte(input) % (COUNT_OF(gathers) + 1);
    return gather_slot_id(gather, (uint32_t)input_number(input));
}

/* Zeros give a valid run, so any one field can be the only fault. Returns the size of the payload,
 * or 0 if it does not fit. */
static size_t generate_packed(struct fuzz_input *input, unsigned char *out, size_t room)
{
    struct packed_header header = {.op = (uint8_t)input_byte(input)};
    header.count = (uint16_t)(1 + input_number(input));
    header.offset_size = (uint8_t)(2 + input_byte(input));
    header.operand_size = (uint8_t)(input_byte(input) % 18);
    header.shared = input_number(input);
    unsigned flags = input_byte(input);
    header.fetches = flags & 1;
    header.is_dense = flags >> 1 & 1;
    header.origin = flags >= 0xf0;
    header.slot_id = input_slot_id(input);
    size_t stride = format_stride(packed_format(&header));
    size_t size = sizeof header + round_up(header.count * stride, 8) + COLUMNS_SLACK;
    if (size > room)
        return 0;
    memcpy(memset(out, 0, size), &header, sizeof header);
    out += sizeof header;
    for (size_t i = 0; i < header.count; i++, out += stride) {
        memcpy(out, &(uint64_t){input_number(input)}, size_min(header.offset_size, 8));
        memcpy(out + header.offset_size, &(uint64_t){input_number(input)},
               size_min(header.operand_size, 8));
    }
    return size;
}

/* Items with the prefixes of either route, any of which may misstate its size or its row. */
static bool generate_items(struct fuzz_input *input, struct run *run, unsigned char *out,
                           size_t room)
{
    unsigned form = input_byte(input);
    size_t before = item_prefix_size(form & 1, form & 2), size = 0;
    for (unsigned left = 1 + form / 4 % 16; left; left--) {
        size_t length = input_number(input) % BUFFER_MAX;
        unsigned fault = input_byte(input);
        struct relayed_item prefix = {fault == 0xff, (uint16_t)(length + (fault == 0xfe))};
        if (record_size(1, size + before + length) > room)
            return false;
        unsigned char *item = out + sizeof(uint64_t) + size;
        memcpy(item, (char *)(&prefix + 1) - before, before);
        memset(item + before, 1, length);
        size += before + length;
    }
    memcpy(out, &(uint64_t){form >= 0xf0}, sizeof(uint64_t));
    *run = (struct run){run->key, (uint32_t)record_size(1, size), (uint16_t)size, 1};
    return true;
}

/* The fuzzer would not find slot ids, items and packed runs by chance, so they are generated here.
 * If the next byte is odd, the run is generated in the usual way instead. */
static bool generate_record(struct fuzz_input *input, struct run *run, unsigned char *out,
                            size_t room)
{
    struct key_parts key = key_parts(run->key);
    uint64_t record[4] = {0};
    if (key.op == OP_ITEMS)
        return input_byte(input) % 2 == 0 && generate_items(input, run, out, room);
    if ((key.op != OP_PACKED && key.op != OP_RESULTS && !key.gathers) || room < sizeof record)
        return false;
    unsigned form = input_byte(input);
    if (form % 2)
        return false;
    size_t words = form >> 1 & 1; /* a relayed record starts with its endpoint */
    if (key.op != OP_RESULTS)
        record[words++] = input_number(input);
    if (key.op != OP_PACKED)
        record[words++] = input_slot_id(input);
    size_t before = words * sizeof *record;
    size_t size =
        key.op == OP_PACKED ? generate_packed(input, out + before, room - before) : form / 4 * 4;
    if (record_size(words, size) > room)
        return false;
    memcpy(out, record, before);
    if (key.op != OP_PACKED)
        memset(out + before, 1, record_size(words, size) - before);
    *run = (struct run){run->key, (uint32_t)record_size(words, size), (uint16_t)size, words};
    return true;
}

static void open_gathers(struct context *context)
{
    free(context->gathers.all);
    context->gathers = (struct gathers){0};
    for (uint32_t i = 0; i < COUNT_OF(gathers); i++) {
        struct gather gather = {.awaited = gathers[i].count,
                                .n_slots = gathers[i].count,
                                .size = gathers[i].size,
                                .values = (char *)gathers[i].area.memory};
        assert(gather_open(context, gather) == i);
    }
}

/* Only the requester knows which slot ids it has given out, so an owner answers any. */
static bool returns_results(struct buffer *batch)
{
    struct batch_reader reader = runs_of(batch);
    for (struct records run; batch_next(&reader, &run);)
        if (key_parts(run.key).op == OP_RESULTS)
            return true;
    return false;
}

/* Takes what the context has staged for itself, and resets its only next hop. The library would end
 * the job at the first of these batches that it rejected. */
static struct buffer_queue take_staged(struct context *context)
{
    for (uint32_t i = 0; i < context->n_open_buffers; i++)
        flow_send(context, &context->send_buffers[context->open_buffers[i]], 0);
    struct buffer_queue staged = buffer_queue_take(&context->inbox);
    for (struct buffer *batch; (batch = buffer_queue_pop(&context->hops->backlog));)
        buffer_queue_push(&staged, batch);
    context->hops->credits = engine.credits_per_hop;
    context->n_open_buffers = context->backlog = 0;
    context->received = context->sent; /* or exit would wait for them */
    return staged;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (!engine.contexts)
        set_up();
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        memset(tables[i].area.memory, 0, tables[i].area.size);
    open_gathers(engine.contexts);

    struct fuzz_input input = {bytes, bytes + size};
    bool relayed = input_byte(&input) % 4 == 3;
    struct buffer *batch = input_batch(&input, sizeof(struct batch_header),
                                       (struct spelling){input_key, generate_record});
    struct batch_reader reader = runs_of(batch);
    for (struct records run; batch_next(&reader, &run);) /* as at exit, where nothing is checked */
        if (key_parts(run.key).op == OP_ITEMS)
            assert(items_count(&run, relayed) <= run.payload_size);
    batch_execute(engine.contexts, batch, relayed, size % 2);
    free(batch);

    /* A relay leaves indices for the owner to check, but an owner's replies must be valid. */
    for (struct buffer_queue staged; (staged = take_staged(engine.contexts)).first; relayed = false)
        for (; (batch = buffer_queue_pop(&staged)); buffer_put(batch))
            if (((const struct batch_header *)batch->data)->kind == BATCH_DIRECT)
                assert(batch_execute(engine.contexts, batch, false, false) || relayed ||
                       returns_results(batch));

    for (size_t i = 0; i < COUNT_OF(tables); i++)
        area_check_guards(&tables[i].area);
    for (size_t i = 0; i < COUNT_OF(gathers); i++)
        area_check_guards(&gathers[i].area);
    return 0;
}

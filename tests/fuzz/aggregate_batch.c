/* Feeds arbitrary batches to an owner, or a relay, of aggregated operations, and then the batches
 * that those give rise to. Nothing may be touched outside the arrays. */
#include "aggregate/engine.h"
#include "aggregate/registry.h"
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

static size_t payload_sizes[] = {0, 12, PEAL_VARIABLE_SIZE};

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
    for (size_t i = 0; i < COUNT_OF(payload_sizes); i++) {
        peal_handler handler;
        assert(peal_handler_register(handle, payload_sizes[i], &payload_sizes[i], &handler) ==
               PEAL_OK);
    }
}

/* One id in each range is not in use, and there is no PE 1. */
static uint64_t input_key(struct input *input)
{
    unsigned op = input_byte(input), ids = input_byte(input);
    uint64_t key = key_for(op % 64 % (OP_FIRST_USER + COUNT_OF(payload_sizes) + 1), ids % 8);
    return op & 64 ? key_with_reply(key, ids / 8 % 8, ids >= 0xf0) : key;
}

/* Takes what the context has staged for itself, and leaves its only link as good as new. The
 * engine would end the job at the first of these batches that it rejects. */
static struct queue take_staged(struct context *context)
{
    for (uint32_t i = 0; i < context->n_open_lanes; i++)
        lane_send(context, &context->lanes[context->open_lanes[i]], 0);
    struct queue staged = queue_take(&context->inbox);
    for (struct buffer *batch; (batch = queue_pop(&context->links->backlog));)
        queue_push(&staged, batch);
    context->links->credits = engine.window;
    context->n_open_lanes = context->backlog = 0;
    return staged;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (!engine.contexts)
        set_up();
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        memset(tables[i].area.memory, 0, tables[i].area.size);

    struct input input = {bytes, bytes + size};
    bool relayed = input_byte(&input) % 4 == 3;
    struct buffer *batch = input_batch(&input, sizeof(struct batch_header), input_key);
    batch_execute(engine.contexts, batch, relayed, size % 2);
    free(batch);

    /* A relay leaves indices for the owner to check, but an owner's replies are sound. */
    for (struct queue staged; (staged = take_staged(engine.contexts)).first; relayed = false)
        for (; (batch = queue_pop(&staged)); buffer_put(batch))
            if (((const struct batch_header *)batch->data)->kind == BATCH_DIRECT)
                assert(batch_execute(engine.contexts, batch, false, false) || relayed);

    for (size_t i = 0; i < COUNT_OF(tables); i++)
        area_check_guards(&tables[i].area);
    return 0;
}

/* Combining at the sender. A bulk call with several operations for each word of the array applies
 * them to a private copy of the other contexts' shares, and then sends each changed word once. It
 * updates its own share in place. */
#include <math.h>

#include "aggregate/bulk.h"
#include "aggregate/ownership.h"
#include "aggregate/receive.h"
#include "aggregate/sorter.h"

#define MIN_PER_WORD 3
#define MIN_COUNT 64
/* A larger share of its own is better left to cache blocking. */
#define MAX_OWN_BYTES ((size_t)6 << 20)
#define RUN_LENGTH 640

/* Finds the operand that leaves a word unchanged. False if the operation cannot be combined. */
static bool find_identity(peal_type type, peal_op op, uint64_t *identity)
{
    union word word = {0};
    uint64_t ones = word_size(type) == 4 ? UINT32_MAX : UINT64_MAX;
    float real = op == PEAL_ADD ? -0.0F : op == PEAL_MIN ? INFINITY : -INFINITY;
    if (type == PEAL_FLOAT)
        word.f32 = real;
    else if (type == PEAL_DOUBLE)
        word.f64 = real;
    else if (op == PEAL_AND || op == PEAL_MIN)
        word.bits = op == PEAL_MIN && word_is_signed(type) ? ones >> 1 : ones;
    else if (op == PEAL_MAX && word_is_signed(type))
        word.bits = ones ^ ones >> 1;
    *identity = word.bits;
    return op >= PEAL_ADD && op <= PEAL_MAX;
}

struct combiner {
    struct input *input;
    peal_op op;
    uint64_t identity, share;
    size_t size; /* of a word */
    char *words;
};

/* Where an endpoint's share lies in the copy, which leaves out this context's own. */
static char *part_of(const struct combiner *copy, uint32_t endpoint)
{
    return copy->words +
           (endpoint - (endpoint > copy->input->context->endpoint)) * copy->share * copy->size;
}

static void reduce(struct combiner *copy)
{
    struct input *input = copy->input;
    peal_type type = arrays[input->array].type;
    struct operand_strip strip;
    uint64_t keys[STRIP_LENGTH]; /* addresses, counted in words */
    struct key_plan plan = {.base = (uintptr_t)copy->words / copy->size,
                            .own_base = (uintptr_t)arrays[input->array].base / copy->size +
                                        endpoint_first_word(input->context->endpoint, copy->share),
                            .step = (uint32_t)copy->share,
                            .own_apart = true};
    for (size_t position = input->first, count;
         (count = size_min(input->end - position, STRIP_LENGTH)); position += count) {
        input_keys(input, position, count, &plan, keys);
        struct operands operands = input_operands(input, position, count, &strip);
        struct columns columns = {.count = count,
                                  .indices = (const char *)keys,
                                  .index_stride = sizeof *keys,
                                  .index_mask = UINT64_MAX};
        columns.are_cached = copy->share * copy->size * engine.n_endpoints <= CACHED_BYTES;
        columns_set_operands(&columns, operands.first, operands.stride, copy->size, type);
        array_apply(&arrays[input->array], &columns, NULL, UINT64_MAX, copy->op, NULL);
        if ((position - input->first) / STRIP_LENGTH % 64 == 63)
            context_make_room(input->routine, input->context);
    }
}

/* Packs the changed words from *next on, up to `end` or RUN_LENGTH of them. Unchanged words must
 * not be sent, because their owner's program may be writing them. */
ALWAYS_INLINE size_t pack_changed(const char *words, size_t *next, size_t end, uint64_t identity,
                                  char *records, size_t size)
{
    size_t count = 0, i = *next;
    for (; i < end && count < RUN_LENGTH; i++) {
        uint64_t word = word_load(words + i * size, size);
        memcpy(records + count * (2 + size), &i, 2);
        word_store(records + count * (2 + size) + 2, size, word);
        count += word != identity;
    }
    *next = i;
    return count;
}

static void send_part(const struct combiner *copy, uint32_t endpoint)
{
    const struct input *input = copy->input;
    char records[RUN_LENGTH * (2 + sizeof(uint64_t))];
    struct packed_header header = {
        .op = (uint8_t)copy->op, .offset_size = 2, .operand_size = (uint8_t)copy->size};
    for (size_t next = 0; next < copy->share;) {
        size_t window = next / TILE_WORDS * TILE_WORDS,
               end = size_min(window + TILE_WORDS, copy->share);
        const char *words = part_of(copy, endpoint);
        header.count =
            (uint16_t)(copy->size == 4
                           ? pack_changed(words, &next, end, copy->identity, records, 4)
                           : pack_changed(words, &next, end, copy->identity, records, 8));
        uint64_t sent = input->context->sent;
        if (header.count)
            packed_send(input, endpoint, endpoint_first_word(endpoint, copy->share) + window,
                        &header, records);
        if (input->context->sent != sent)
            context_make_room(input->routine, input->context);
    }
}

bool bulk_combine(struct input *input)
{
    struct context *context = input->context;
    const struct array *array = &arrays[input->array];
    struct combiner copy = {.input = input,
                            .op = input->given->op == PEAL_INC ? PEAL_ADD : input->given->op,
                            .share = array_max_share(array),
                            .size = word_size(array->type)};
    size_t count = input->end - input->first, others = engine.n_endpoints - 1;
    /* If the global indices have gaps, one that changed after its check could fall outside the
     * array. */
    if (count < MIN_COUNT || count / MIN_PER_WORD / copy.share < others ||
        array->first_gap != array->limit || !find_identity(array->type, copy.op, &copy.identity) ||
        copy.share * copy.size > MAX_OWN_BYTES)
        return false;
    struct scratch scratch;
    size_t n_words = others * copy.share;
    if (!scratch_take(context, input->array, size_max(n_words, 1) * copy.size, FROM_ANYWHERE,
                      &scratch))
        return false;

    copy.words = scratch.memory;
    word_store(copy.words, copy.size, copy.identity);
    for (size_t done = 1; done < n_words; done += size_min(done, STRIP_LENGTH))
        memcpy(copy.words + done * copy.size, copy.words,
               size_min(size_min(done, STRIP_LENGTH), n_words - done) * copy.size);

    reduce(&copy);
    for (uint32_t i = 1; i <= others; i++)
        send_part(&copy, (context->endpoint + i) % engine.n_endpoints);
    scratch_give_back(context, &scratch);
    input->first = input->end;
    return true;
}

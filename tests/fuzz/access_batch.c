/* Feeds arbitrary batches to the target's side of one-sided operations. A rejected batch changes
 * nothing, and an accepted one stays inside the regions that exist. */
#include "batch_input.h"
#include "memory/symmetric.h"
#include "rma/target.h"

#define LARGEST 20000
#define GONE 6

/* The first two stand in for the segments. The guard of 61 gives an odd base. */
static struct area areas[] = {
    {.size = 128, .guard = 64}, {.size = 200},
    {.size = 100, .guard = 61}, {.size = LARGEST},
    {.size = 0, .guard = 64},   {.size = 12},
    [GONE] = {.size = 64},      {.size = 64, .guard = 64},
};
static region_id ids[COUNT_OF(areas)];
static unsigned char before[LARGEST];

static void set_up(void)
{
    assert(peal_init() == PEAL_OK);
    for (size_t i = 0; i < sizeof before; i++)
        before[i] = (unsigned char)(i * 37 + 1);
    for (size_t i = 0; i < COUNT_OF(areas); i++) {
        area_open(&areas[i]);
        struct span span = {(char *)areas[i].memory, areas[i].size};
        ids[i] = i;
        if (i < SEGMENT_COUNT) { /* a valid put may write any global, the fuzzer's included */
            segment_edit(i)->base = span.base;
            segment_edit(i)->size = span.size;
        } else {
            assert(region_add(span, &ids[i]) == PEAL_OK);
        }
        if (i == GONE) /* and the next takes its slot */
            assert(region_remove(ids[i]) == PEAL_OK);
    }
}

static uint64_t input_key(struct fuzz_input *input)
{
    unsigned region = input_byte(input), kind = input_byte(input);
    return target_key(ids[region % COUNT_OF(ids)], (peal_type)(kind / 16 % 8), (peal_op)(kind % 16),
                      (region & 16 ? TARGET_FETCHES : 0) | (region & 32 ? TARGET_TRACKED : 0));
}

static void check_results(const struct buffer *results)
{
    const struct target_results *header = (const struct target_results *)results->data;
    assert(results->size <= MESSAGE_MAX && results->size >= sizeof *header);
    assert(header->n_failed * sizeof(uint16_t) <= results->size - sizeof *header);
    assert(header->n_failed || !header->untracked_failed);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    if (!areas->memory)
        set_up();
    for (size_t i = 0; i < COUNT_OF(areas); i++)
        memcpy(areas[i].memory, before, areas[i].size);

    struct buffer *batch = input_batch(&(struct fuzz_input){bytes, bytes + size}, 0,
                                       (struct spelling){input_key, NULL});
    struct buffer *results = target_serve(batch);
    for (size_t i = 0; i < COUNT_OF(areas); i++) {
        area_check_guards(&areas[i]);
        if (!results || i == GONE)
            assert(memcmp(areas[i].memory, before, areas[i].size) == 0);
    }
    if (results) {
        check_results(results);
        buffer_put(results);
    }
    free(batch);
    return 0;
}

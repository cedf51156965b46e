#include "container/sort_counting.h"

#include "coll/collective.h"
#include "container/exchange.h"
#include "container/result_memory.h"
#include "container/sort_cuts.h"
#include "transport/topology.h"

#define MAX_DISTINCT ((size_t)16 << 10) /* on one PE, so that its table stays in the cache */
/* Every PE sorts the tallies of all, so they are few beside its share of the keys. */
#define KEYS_PER_TALLY 16
#define MAX_PROBES 32 /* keys that collide more than this are left to the radix sort */

/* Also a wide record. An empty slot has a count of 0. */
struct tally {
    uint64_t code, count;
};

struct table {
    struct tally *slots; /* 2^bits, and MAX_PROBES more so that probing need not wrap */
    unsigned bits;
    size_t limit; /* of distinct keys */
};

/* False as soon as the keys prove unsuitable. Those that equal a key with other bits are, since
 * their order would be lost. */
ALWAYS_INLINE bool count_keys(struct table table, struct sort_input input,
                              struct record_format format)
{
    for (size_t i = 0; i < input.count; i++) {
        uint64_t code = code_at(input.keys, i, format);
        uint64_t hash = (code ^ code >> 32) * UINT64_C(0x9e3779b97f4a7c15);
        struct tally *slot = &table.slots[hash >> (64 - table.bits)], *last = slot + MAX_PROBES;
        while (UNLIKELY(slot->code != code || !slot->count)) {
            if (!slot->count) {
                bool is_negative_zero = code_is_zero(format, code) && code != format.flip;
                if (!table.limit-- || is_negative_zero || code_is_nan(format, code))
                    return false;
                slot->code = code;
                break;
            }
            if (++slot == last)
                return false;
        }
        slot->count++;
    }
    return true;
}

/* Gives every PE the tallies of all, unless some PE could not count its keys. */
static peal_status gather_tallies(struct agreement *agreement, const struct sort_input *input,
                                  size_t limit, peal_result *tallies)
{
    struct table table = {.bits = bit_length(limit - 1) + 1, .limit = limit};
    size_t n_slots = ((size_t)1 << table.bits) + MAX_PROBES;
    table.slots = result_memory_get(n_slots, sizeof *table.slots);
    uint8_t counted = false;
    if (table.slots) {
        memset(table.slots, 0, n_slots * sizeof *table.slots);
        struct record_format format = record_format_of(input->key_type, 0);
        counted = WITH_FORMAT(format, count_keys, table, *input);
    }
    peal_status status = agreement_allreduce(agreement, &counted, 1, REDUCE_U8, REDUCE_AND);
    if (status == PEAL_OK && counted && table.slots) {
        size_t count = 0;
        for (size_t slot = 0; slot < n_slots; slot++)
            if (table.slots[slot].count)
                table.slots[count++] = table.slots[slot];
        status = exchange_gather(agreement, COLL_TO_ALL, table.slots, count, sizeof *table.slots,
                                 tallies);
    }
    result_memory_put(table.slots);
    return status;
}

/* Writes the keys whose ranks are from `first` to before `end`. */
ALWAYS_INLINE void write_keys(char *keys, const peal_result *tallies, size_t first, size_t end,
                              struct record_format format)
{
    const struct tally *tally = tallies->items, *last = tally + tallies->count;
    for (size_t rank = 0; tally < last && rank < end; tally++) {
        uint64_t key = key_of_code(format, tally->code);
        size_t next = rank + size_min(tally->count, end - rank);
        for (rank = size_max(rank, size_min(first, next)); rank < next; rank++)
            word_store(keys + (rank - first) * format.key_size, format.key_size, key);
    }
}

peal_status sort_by_counting(struct agreement *agreement, const struct sort_input *input,
                             size_t total, peal_result *result)
{
    size_t n_pes = (size_t)topology()->n_pes;
    size_t limit = size_min(total / n_pes / n_pes / KEYS_PER_TALLY, MAX_DISTINCT);
    if (input->value_size || !limit)
        return PEAL_OK;
    peal_result tallies = {0};
    peal_status status = gather_tallies(agreement, input, limit, &tallies);
    if (!tallies.items)
        return status;

    struct record_format format = record_format_of(input->key_type, 0);
    size_t first = cuts_first_rank(total, topology()->pe);
    size_t end = cuts_first_rank(total, topology()->pe + 1);
    struct work_array spare = {0};
    result->count = end - first;
    result->items = result_memory_get(result->count, format.key_size);
    if (result->items && radix_sort(tallies.items, tallies.count, WIDE_RECORD, &spare))
        WITH_FORMAT(format, write_keys, result->items, &tallies, first, end);
    else
        agreement_fail(agreement, PEAL_ERR_MEMORY);
    result_memory_put(spare.memory);
    exchange_result_free(&tallies);
    return agreement_reach(agreement);
}

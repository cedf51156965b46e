#include "aggregate/packed.h"

#include "aggregate/gather.h"
#include "aggregate/stage.h"
#include "rma/exclusion.h"

static size_t payload_size_of(const struct packed_header *header)
{
    return sizeof *header + round_up(header->count * format_stride(packed_format(header)), 8) +
           COLUMNS_SLACK;
}

void packed_stage(struct context *context, uint32_t endpoint, unsigned array, uint64_t window,
                  const struct packed_header *header, const char *records)
{
    size_t size = payload_size_of(header);
    char *payload = stage_reserve(context, endpoint, key_for(OP_PACKED, array), window, size);
    memset(payload + size - 2 * COLUMNS_SLACK, 0, 2 * COLUMNS_SLACK);
    memcpy(payload, header, sizeof *header);
    memcpy(payload + sizeof *header, records, header->count * format_stride(packed_format(header)));
}

static bool has_valid_format(const struct packed_header *header, peal_type type)
{
    size_t size = header->operand_size, word = word_size(type);
    if (!word_op_exists(type, header->op) || header->op == PEAL_INC ||
        (header->offset_size != 2 && header->offset_size != 4))
        return false;
    if (header->op == PEAL_GET)
        return header->fetches && size == 0;
    if (header->op == PEAL_COMPARE_SWAP)
        return size == 2 * word;
    return size == 0 || size == word || (word_is_integer(type) && (size == 2 || size == 4));
}

bool packed_is_valid(unsigned id, uint64_t window, const void *payload, size_t size,
                     bool check_offsets)
{
    const struct array *array = &arrays[id];
    const struct packed_header *header = payload;
    uint64_t words = array_bound(array, array->count, PEAL_ADD);
    if (size < sizeof *header || size != payload_size_of(header) || !header->count ||
        !has_valid_format(header, array->type) || words == COUNT_UNKNOWN || window >= words ||
        (header->fetches && (header->origin >= engine.n_endpoints ||
                             header->count > PACKED_MAX_FETCHED + PARTITION_GROUP)))
        return false;
    struct format format = packed_format(header);
    struct columns columns =
        format_columns(&format, array->type, (const char *)(header + 1), header->count);
    if (!check_offsets || columns.index_mask < words - window)
        return true;
    uint64_t highest = 0;
    for (size_t i = 0; i < columns.count; i++)
        highest = size_max(highest, columns_index(&columns, i));
    return highest < words - window;
}

bool array_apply(const struct array *array, const struct columns *columns, void *base,
                 uint64_t last, peal_op op, const ptrdiff_t *cached)
{
    size_t applied = columns->count;
    bool is_plain = exclusion_begin_plain();
    if (!is_plain && array_takes_atomics(array))
        applied =
            apply_columns_atomic(columns, word_size(array->type), base, last, array->type, op);
    else if (cached)
        apply_cached(columns, base, array->type, op, *cached);
    else
        applied = apply_columns(columns, base, last, array->type, op);
    if (is_plain)
        exclusion_end_plain();
    return applied == columns->count;
}

bool packed_apply(struct context *context, unsigned id, uint64_t window,
                  const struct format *format, const char *records, size_t count,
                  const struct return_address *to, const ptrdiff_t *cached)
{
    const struct array *array = &arrays[id];
    size_t size = word_size(array->type);
    struct columns columns = format_columns(format, array->type, records, count);
    uint64_t own_results[PACKED_MAX_FETCHED + PARTITION_GROUP];
    bool is_local = to && to->endpoint == context->endpoint;
    if (to)
        columns.results = is_local ? (char *)own_results
                                   : stage_reserve(context, to->endpoint, key_for(OP_RESULTS, id),
                                                   to->slot_id, count * size);
    columns.are_cached = array->count * array->item_size <= CACHED_BYTES;
    void *base = element_at(array->base, window, size);
    uint64_t last = array_bound(array, array->count, PEAL_ADD) - window - 1;
    return array_apply(array, &columns, base, last, format->op, cached) &&
           (!is_local || gather_take_values(context, to->slot_id, own_results, count * size));
}

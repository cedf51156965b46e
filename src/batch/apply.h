/* The loops that apply a run of built-in operations, prefetching ahead. */
#ifndef PEAL_BATCH_APPLY_H
#define PEAL_BATCH_APPLY_H

#include "batch/batch.h"
#include "batch/columns.h"

/* Call before record i of a loop over a run. */
ALWAYS_INLINE void records_prefetch(const struct records *records, size_t i, const void *base,
                                    size_t size)
{
    size_t end = size_min(records->count, i + PREFETCH_DISTANCE + 1);
    for (size_t ahead = i ? i + PREFETCH_DISTANCE : 1; ahead < end; ahead++)
        __builtin_prefetch(element_at(base, records->first[ahead * records->stride], size), 1);
}

/* Applies op, which must exist, to element `index` of `base`, for each record's first word. The
 * payload is the operands. With `fetching` a record has a second leading word, and its index is
 * replaced by the element's previous value. Stops at an index past `last`, and returns how many
 * records it applied. */
size_t apply_plain(const struct records *records, void *base, uint64_t last, peal_type type,
                   peal_op op, bool fetching);

/* Like apply_plain, but with atomics, so any thread may use it. Here an index counts bytes, has
 * been checked by the caller, and is a record's only leading word. */
void apply_atomic(const struct records *records, void *base, peal_type type, peal_op op,
                  bool fetching);

/* Describes a run as columns. Its payloads are operands of this type. */
static inline struct columns records_columns(const struct records *records, peal_type type)
{
    struct columns columns = {.count = records->count,
                              .indices = (const char *)records->first,
                              .index_stride = records->stride * sizeof *records->first,
                              .index_mask = UINT64_MAX};
    columns_set_operands(&columns, records->first + records->words, columns.index_stride,
                         word_size(type), type);
    return columns;
}

#endif

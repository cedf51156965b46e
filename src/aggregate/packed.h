/* A run of packed records on its way to their owner. In a batch it is one record of OP_PACKED,
 * whose index is the first word of the window, and whose payload is a header, the records, and
 * zeros: COLUMNS_SLACK of them, and more up to a multiple of 8 bytes. */
#ifndef PEAL_AGGREGATE_PACKED_H
#define PEAL_AGGREGATE_PACKED_H

#include "aggregate/context.h"
#include "aggregate/partition.h"
#include "aggregate/registry.h"

/* Four runs of PACKED_MAX_BYTES fill a batch. PACKED_MAX_FETCHED limits the values that a run
 * fetches. */
#define PACKED_MAX_BYTES 7936
#define PACKED_MAX_FETCHED 1008

_Static_assert(PACKED_MAX_BYTES / 2 <= CHUNK_MAX_RECORDS, "a cursor can count a run's records");

/* Where previous values go: consecutive slots of one of an endpoint's gathers. */
struct return_address {
    uint64_t slot_id;
    uint32_t endpoint;
};

struct packed_header {
    uint64_t shared, slot_id;
    uint32_t origin;
    uint16_t count;
    uint8_t op, offset_size, operand_size;
    uint8_t fetches;
    uint8_t is_dense; /* it is part of a dense gather, so the owner may keep it in a bin */
    uint8_t unused[5];
};

/* Stages the run for another endpoint. */
void packed_stage(struct context *context, uint32_t endpoint, unsigned array, uint64_t window,
                  const struct packed_header *header, const char *records);

/* Checks a payload from another context. Without `check_offsets`, its offsets are checked only as
 * they are used. */
bool packed_is_valid(unsigned array, uint64_t window, const void *payload, size_t size,
                     bool check_offsets);

/* Applies packed records at once. `to` is NULL unless they fetch. If `cached` is not NULL, the
 * window is a whole tile that is in the cache, and the next records lie *cached bytes further
 * on. */
bool packed_apply(struct context *context, unsigned array, uint64_t window,
                  const struct format *format, const char *records, size_t count,
                  const struct return_address *to, const ptrdiff_t *cached);

/* Calls apply_columns or apply_cached, or uses atomics if direct atomics may hit the same words. */
bool array_apply(const struct array *array, const struct columns *columns, void *base,
                 uint64_t last, peal_op op, const ptrdiff_t *cached);

static inline struct format packed_format(const struct packed_header *header)
{
    return (struct format){header->op, header->offset_size, header->operand_size, header->shared};
}

#endif

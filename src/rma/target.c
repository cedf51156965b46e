#include "rma/target.h"

#include "batch/apply.h"
#include "batch/word.h"
#include "rma/exclusion.h"
#include "rma/region.h"
#include "transport/transport.h"

#define MAX_RUNS (MESSAGE_MAX / (sizeof(struct run) + sizeof(uint64_t)))

_Static_assert(sizeof(struct results_header) + ACCESS_MAX_FETCHED + MAX_RUNS * sizeof(uint16_t) <=
                   MESSAGE_MAX,
               "results are one message");

struct access {
    peal_op op;
    peal_type type;
    bool fetches, tracked;
    bool present; /* the region */
    struct span region;
};

static struct access access_of(uint64_t key)
{
    struct access access = {(peal_op)(key & 0xff),
                            (peal_type)(key >> 8 & 0xf),
                            key & ACCESS_FETCHES,
                            key & ACCESS_TRACKED,
                            false,
                            {0}};
    access.present = region_find(key >> 16, &access.region);
    return access;
}

static bool has_shape(const struct access *access, const struct records *run)
{
    if (run->words != 1)
        return false;
    if (access->type == PEAL_BYTES)
        return access->fetches ? access->op == PEAL_GET && run->payload_size == sizeof(uint64_t)
                               : access->op == PEAL_PUT;
    return word_op_exists(access->type, access->op) &&
           run->payload_size == word_operand_count(access->op) * word_size(access->type);
}

ALWAYS_INLINE size_t size_of(const struct access *access, const struct records *run,
                             const uint64_t *record)
{
    if (access->type != PEAL_BYTES)
        return word_size(access->type);
    return access->fetches ? record[1] : run->payload_size;
}

/* Senders check ranges and alignment, so a record that fails here is not one that Peal wrote. */
static bool fits_region(const struct access *access, const struct records *run, size_t *fetched)
{
    uint64_t misaligned = 0;
    for (size_t i = 0; i < run->count; i++) {
        const uint64_t *record = run->first + i * run->stride;
        size_t size = size_of(access, run, record);
        if (size > size_min(access->region.size, ACCESS_MAX_BYTES) ||
            *record > access->region.size - size)
            return false;
        misaligned |= (uintptr_t)access->region.base + *record;
        *fetched += access->fetches ? size : 0;
    }
    __builtin_prefetch(element_at(access->region.base, *run->first, 1), 1);
    return access->type == PEAL_BYTES || misaligned % word_size(access->type) == 0;
}

static bool is_well_formed(struct buffer *requests, size_t *fetched, size_t *n_failed)
{
    struct batch_reader reader = batch_read(requests, 0);
    for (struct records run; batch_next(&reader, &run);) {
        struct access access = access_of(run.key);
        if (!has_shape(&access, &run) || (access.present && !fits_region(&access, &run, fetched)))
            return false;
        *n_failed += !access.present;
    }
    return batch_ended(&reader) && requests->size <= MESSAGE_MAX && *fetched <= ACCESS_MAX_FETCHED;
}

static bool touches_guarded(const char *base, const struct records *run)
{
    if (!exclusion_guards_any())
        return false;
    for (size_t i = 0; i < run->count; i++)
        if (exclusion_guards(base + run->first[i * run->stride]))
            return true;
    return false;
}

/* Returns the end of what it fetched. */
static unsigned char *apply_run(const struct access *access, const struct records *run,
                                unsigned char *out)
{
    char *base = access->region.base;
    if (access->type != PEAL_BYTES) {
        bool guarded = touches_guarded(base, run);
        if (guarded)
            exclusion_begin_serving();
        /* The sender may have fenced since a store of an earlier run, which a load could overtake.
         * This pairs with the fence in rma_apply, or with this one on another thread. */
        if (word_op_may_only_load(access->type, access->op))
            atomic_thread_fence(memory_order_seq_cst);
        apply_atomic(run, base, access->type, access->op, access->fetches);
        if (guarded)
            exclusion_end_serving();
        size_t size = word_size(access->type);
        for (size_t i = 0; access->fetches && i < run->count; i++, out += size)
            word_store(out, size, run->first[i * run->stride]);
        return out;
    }
    for (size_t i = 0; i < run->count; i++) {
        records_prefetch(run, i, base, 1);
        const uint64_t *record = run->first + i * run->stride;
        if (access->fetches) {
            word_copy_out(out, base + *record, record[1]);
            out += record[1];
        } else {
            /* The sender may have fenced before any put, and only a single store releases. This
             * pairs with the acquire of whoever reads the data. */
            if (!word_copy_is_single(base + *record, run->payload_size))
                atomic_thread_fence(memory_order_release);
            word_copy_in(base + *record, record + 1, run->payload_size);
        }
    }
    return out;
}

static struct buffer *apply_all(struct buffer *requests, size_t fetched, size_t n_failed)
{
    struct buffer *results =
        buffer_get(sizeof(struct results_header) + fetched + n_failed * sizeof(uint16_t));
    struct results_header *header = (struct results_header *)results->data;
    *header = (struct results_header){(uint32_t)n_failed, false};
    unsigned char *out = results->data + sizeof *header, *failed = out + fetched;

    struct batch_reader reader = batch_read(requests, 0);
    struct records run;
    for (uint16_t number = 0; batch_next(&reader, &run); number++) {
        struct access access = access_of(run.key);
        if (access.present) {
            out = apply_run(&access, &run, out);
        } else {
            header->posted_failed |= !access.tracked;
            memcpy(failed, &number, sizeof number);
            failed += sizeof number;
        }
    }
    return results;
}

struct buffer *access_serve(struct buffer *requests)
{
    size_t fetched = 0, n_failed = 0;
    regions_hold();
    struct buffer *results = is_well_formed(requests, &fetched, &n_failed)
                                 ? apply_all(requests, fetched, n_failed)
                                 : NULL;
    regions_release();
    return results;
}
